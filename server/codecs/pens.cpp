#include "server/codecs/pens.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>

#include "server/base/name_lookup.h"
#include "server/manifest/kinds.h"

namespace throng::stream {
namespace {

// As category_colour_ in lib/colour.glsl.
engine::Colour HueOf(std::size_t index, std::size_t count) {
  const auto channel = [turn = static_cast<double>(index) / static_cast<double>(count)](double at) {
    return static_cast<float>(0.62 + 0.38 * std::cos(2 * std::numbers::pi * (turn + at)));
  };
  return {channel(0.53), channel(0.87), channel(0.05)};
}

// The look parameter `colour`, if the model has one with a value for each of these.
std::optional<engine::Colour> ChosenColour(const engine::Simulation& simulation, v1::Per per,
                                           std::size_t index) {
  const v1::Model& model = simulation.program()->description();
  const v1::Parameter* colour = FindNamed(model.parameters(), "colour");
  if (!colour || colour->type() != v1::Parameter::TYPE_COLOUR ||
      colour->kind() != v1::Parameter::KIND_LOOK || colour->per() != per) {
    return std::nullopt;
  }
  const std::string key = model::KeysOf(model, colour->name(), per).at(index);
  const model::Numbers levels =
      model::ParseValue(*colour, key, simulation.sizes().parameters.values().at(key));
  const auto channel = [&](int i) { return static_cast<float>(levels[i] / 255); };
  return engine::Colour{channel(0), channel(1), channel(2)};
}

// A pale colour loses its white, as in engine/darkroom/shine.comp.
engine::Colour AsInk(engine::Colour colour) {
  const auto [least, greatest] = std::ranges::minmax(colour);
  const float paleness = std::clamp((greatest - 0.5F) / 0.4F, 0.0F, 1.0F);
  for (float& channel : colour) channel -= least * paleness * paleness * (3 - 2 * paleness);
  return colour;
}

// As Gatherer::OwnColourOf, except that a pen cannot follow a heading. `species` is -1 for none.
engine::Colour PenColour(const engine::Simulation& simulation, const model::AgentSet& set,
                         int species, bool on_paper) {
  const v1::Model& model = simulation.program()->description();
  if (species >= 0) {
    return ChosenColour(simulation, v1::PER_SPECIES, species)
        .value_or(HueOf(species, model.species_size()));
  }
  if (model.kinds_size() > 1) return HueOf(set.number, model.kinds_size());
  return ChosenColour(simulation, v1::PER_UNSPECIFIED, 0)
      .value_or(on_paper ? engine::Colour{} : HueOf(0, 1));
}

}  // namespace

Pens::Pens(const engine::Simulation& simulation) {
  const engine::Program& program = *simulation.program();
  const v1::Model& model = program.description();
  const bool on_paper = program.DarkroomOf(simulation.sizes().parameters).on_paper;
  for (const model::AgentSet& set : program.schema().sets) {
    const v1::AgentKind& kind = model.kinds(static_cast<int>(set.number));
    if (!model::HasField(kind, "position", model::PointType(model.dimensions()))) continue;
    const int species =
        model::HasField(kind, "species", v1::DATA_TYPE_UINT) ? model.species_size() : 0;
    kinds_.push_back(
        {&set, static_cast<std::uint32_t>(pens_.size()), static_cast<std::uint32_t>(species)});
    const std::string lead = model.kinds_size() > 1 ? set.name + ", " : "";
    for (int i = 0; i < std::max(species, 1); ++i) {
      const engine::Colour colour = PenColour(simulation, set, species > 0 ? i : -1, on_paper);
      pens_.push_back({species > 0 ? lead + model.species(i) : set.name,
                       engine::Packed(on_paper ? AsInk(colour) : colour)});
    }
  }
}

std::vector<const model::AgentSet*> Pens::kinds() const {
  std::vector<const model::AgentSet*> sets(kinds_.size());
  std::ranges::transform(kinds_, sets.begin(), &Kind::set);
  return sets;
}

void Pens::AddAgents(const engine::AgentSnapshot& agents, Sightings& sightings) const {
  const Kind& kind = *std::ranges::find(kinds_, &agents.set(), &Kind::set);
  const engine::Columns columns = agents.Slice(0, agents.size());
  std::vector<const v1::Column*> axes;
  for (const std::string& name : GetNamed(kind.set->fields, "position", "field").columns) {
    axes.push_back(&GetNamed(columns, name, "column"));
  }
  const v1::Column* species = kind.species > 0 ? FindNamed(columns, "species") : nullptr;
  const std::span<const std::uint32_t> ids = agents.ids();
  for (std::size_t row = 0; row < ids.size(); ++row) {
    Sightings::Agent agent{std::uint64_t{kind.set->number} << 32 | ids[row], kind.first_pen};
    if (species) {
      agent.pen +=
          std::min(static_cast<std::uint32_t>(engine::NumberAt(*species, row)), kind.species - 1);
    }
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      agent.position[axis] = static_cast<float>(engine::NumberAt(*axes[axis], row));
    }
    sightings.agents.push_back(agent);
  }
}

}  // namespace throng::stream
