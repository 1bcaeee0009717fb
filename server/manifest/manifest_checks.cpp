#include "server/manifest/manifest_checks.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/grid_checks.h"
#include "server/manifest/links.h"
#include "server/manifest/manifest_limits.h"
#include "server/manifest/parameters.h"
#include "server/manifest/pass_checks.h"
#include "server/manifest/requirements.h"
#include "server/manifest/state_schema.h"
#include "server/manifest/stats.h"

namespace throng::model {
namespace {

using Parameter = v1::Parameter;

class Checker {
 public:
  Checker(const v1::Manifest& manifest, const Primitives& primitives, const Origins& origins)
      : manifest_(manifest), model_(manifest.model()), primitives_(primitives), origins_(origins) {}

  void CheckAll() {
    Locate(manifest_, [&] { CheckCounts(manifest_); });
    // A parameter may have its name from a kind, whose line is then the one to blame.
    for (const v1::AgentKind& kind : model_.kinds())
      Locate(kind, [&] { CheckGlslName(kind.name()); });
    for (const v1::LinkSet& links : model_.links())
      Locate(links, [&] { CheckGlslName(links.name()); });
    CheckNamed(model_.parameters());
    Locate(manifest_, [&] { CheckModel(); });
    Locate(manifest_.world(), [&] { Check(manifest_.world()); });
    CheckNamed(model_.kinds());
    for (const v1::AgentKind& kind : model_.kinds()) CheckFields(kind.fields(), {"id", "step"});
    CheckNamed(model_.links());
    for (const v1::LinkSet& links : model_.links()) {
      for (const v1::Field& field : links.fields()) Locate(field, [&] { CheckLinkField(field); });
      CheckFields(links.fields(), {"source", "target", "step"});
    }
    CheckNamed(model_.grids());
    CheckNamed(model_.inputs());
    if (model_.has_network()) Locate(model_.network(), [&] { Check(model_.network()); });
    CheckNamed(model_.tables());
    CheckNamed(manifest_.claims());
    CheckNamed(manifest_.textures());
    CheckNamed(model_.targets());
    CheckNamed(model_.stats());
    CheckNamed(model_.tools());
    CheckNamed(model_.presets());
    CheckNamed(model_.benchmarks());
    for (const auto* passes : {&manifest_.start(), &manifest_.step(), &manifest_.draw()}) {
      for (const v1::Pass& entry : *passes) CheckEntry(entry, passes == &manifest_.draw());
    }
    for (const v1::Pass& pass : manifest_.bake()) Locate(pass, [&] { CheckBake(manifest_, pass); });
  }

 private:
  template <typename Action>
  void Locate(const google::protobuf::Message& entry, Action action) const {
    try {
      action();
    } catch (const Error& error) {
      const auto origin = origins_.find(&entry);
      throw Invalid("{}: {}", origin == origins_.end() ? "model.toml" : origin->second,
                    error.what());
    }
  }

  template <typename Entries>
  void CheckNamed(const Entries& entries) const {
    std::set<std::string> seen;
    for (const auto& entry : entries) {
      Locate(entry, [&] {
        CheckName(entry.name());
        Check(entry);
      });
      if (seen.insert(entry.name()).second) continue;
      Locate(entry, [&] { throw Invalid("'{}' is declared twice", entry.name()); });
    }
  }

  // For a name that stands bare in the prelude.
  static void CheckGlslName(const std::string& name) {
    CheckName(name);
    if (!IsReserved(name) && !name.starts_with("gl_")) return;
    throw Invalid("'{}' is a word that GLSL reserves; choose another name", name);
  }

  // `columns` are those that their table has besides.
  void CheckFields(const google::protobuf::RepeatedPtrField<v1::Field>& fields,
                   std::set<std::string> columns) const {
    CheckNamed(fields);
    for (const v1::Field& field : fields) {
      for (const std::string& column : field.columns()) {
        Locate(field, [&] {
          if (!columns.insert(column).second)
            throw Invalid("the column '{}' is taken; choose another name", column);
        });
      }
    }
  }

  void CheckModel() const {
    Require(model_.rate() > 0 && std::isfinite(model_.rate()), "'rate' must be positive");
    Require(model_.fields().empty() && model_.capacity().empty() && !model_.lattice(),
            "in a model with 'kinds', each kind has its own 'fields', 'capacity' and 'lattice'; "
            "move them there, as in [kinds.agents.fields]");
    for (const std::string& preset : {model_.software_preset(), model_.viewer_preset()}) {
      if (!preset.empty()) GetNamed(model_.presets(), preset, "preset");
    }
  }

  void Check(const Parameter& parameter) const {
    CheckGlslName(parameter.name());
    const auto type = parameter.type();
    Require(type != Parameter::TYPE_UNSPECIFIED, "a parameter needs a 'type'");
    CheckPer(model_, parameter.per());
    const bool number = type == Parameter::TYPE_FLOAT || type == Parameter::TYPE_INT;
    const int bounds = parameter.min_size();
    Require(bounds == parameter.max_size(), "'min' and 'max' go together");
    Require(!number || bounds == 1, "a number needs 'min' and 'max'");
    CheckRange(parameter);
    if (FindNamed(model_.kinds(), parameter.name()) ||
        FindNamed(model_.links(), parameter.name())) {
      CheckAgentCount(parameter);
    }
    Require(parameter.has_initial(), "a parameter needs a 'default'");
    Require(type != Parameter::TYPE_VECTOR || (bounds >= 2 && bounds <= 4),
            "a vector needs 'min' and 'max' with 2 to 4 components");
    Require((type == Parameter::TYPE_CHOICE) != parameter.choices().empty(),
            "a choice needs 'choices', and nothing else takes them");
    std::ranges::for_each(parameter.choices(), CheckName);
    for (const auto* range : {&parameter.slider(), &parameter.mutate()}) {
      Require(
          range->empty() || (number && range->size() == 2 && (*range)[0] < (*range)[1] &&
                             (*range)[0] >= parameter.min(0) && (*range)[1] <= parameter.max(0)),
          "'slider' and 'mutate' take two rising numbers within 'min' and 'max'");
    }
    if (!parameter.follows().empty()) {
      Require(number && !parameter.per(), "only a single number can follow others");
      CheckSize(model_, parameter.follows());
    }
    if (!parameter.scales().empty()) {
      Require(number && !parameter.per() && parameter.min(0) > 0 && parameter.follows().empty(),
              "'scales' is for a single number whose 'min' is above 0, and which follows nothing");
      CheckScaled(parameter);
    }
    CheckSwitch(model_, "when", parameter.when(), parameter.kind() == Parameter::KIND_LOOK);
    v1::Model alone;
    *alone.mutable_species() = model_.species();
    *alone.add_parameters() = parameter;
    std::ignore = Parameters(alone);
  }

  void CheckScaled(const Parameter& scale) const {
    // In order, so that the same mistake is always the first.
    for (const auto& [name, power] :
         std::map<std::string, double>(scale.scales().begin(), scale.scales().end())) {
      const Parameter& target = GetNamed(model_.parameters(), name, "parameter");
      Require(target.type() == Parameter::TYPE_FLOAT || target.type() == Parameter::TYPE_INT,
              fmt::format("'{}' is not a number, so it cannot be scaled", name));
      Require(std::isfinite(power), fmt::format("the power of '{}' must be finite", name));
      Require(target.scales().empty(),
              fmt::format("'{}' has 'scales' itself, so it cannot be scaled", name));
      Require(scale.kind() != Parameter::KIND_LOOK || target.kind() == Parameter::KIND_LOOK,
              fmt::format("a look parameter cannot scale '{}', which is not one", name));
      const auto scales_it = [&](const Parameter& other) {
        return other.scales().contains(target.name());
      };
      Require(std::ranges::count_if(model_.parameters(), scales_it) == 1,
              fmt::format("only one parameter can scale '{}'", name));
    }
  }

  void Check(const v1::World& world) const {
    Require(world.size_size() == 2 || world.size_size() == 3, "the world needs 2 or 3 sizes");
    for (const std::string& size : world.size()) CheckSize(model_, size);
    for (const std::string& speed : world.speed()) CheckSize(model_, speed);
    const std::vector<std::string> kinds = {"wrap", "reflect", "open"};
    std::vector<std::string> used = {world.boundary()};
    if (FindNamed(model_.parameters(), world.boundary())) {
      const Parameter& choice = Visible(model_, world.boundary(), false);
      Require(choice.type() == Parameter::TYPE_CHOICE, "the boundary must be a choice");
      used.assign(choice.choices().begin(), choice.choices().end());
    }
    for (const std::string& kind : used) {
      Require(std::ranges::count(kinds, kind) == 1, UnknownName("boundary", kind, kinds));
      Require(!world.centred() || kind == "open", "only an open world can be centred");
    }
  }

  void Check(const v1::AgentKind& kind) const {
    CheckName(kind.singular());
    const std::string& name = kind.name();
    const bool plain = name == kAgents;
    Require(plain == (kind.singular() == "agent"),
            "the singular 'agent' goes with the kind 'agents'");
    Require(name != "once" && name != "pixels" && (plain || !FindNamed(model_.grids(), name)) &&
                (plain || !FindNamed(model_.tables(), name)),
            fmt::format("'{}' already means something in 'over'; choose another name", name));
    const auto alike = [&](const v1::AgentKind& other) {
      return TypeNameOf(other.singular()) == TypeNameOf(kind.singular());
    };
    Require(std::ranges::count_if(model_.kinds(), alike) == 1,
            "two kinds have the same 'singular'");
    if (!kind.capacity().empty()) CheckSize(model_, kind.capacity());
    Require(!kind.lattice() || !manifest_.world().centred(),
            "a lattice cannot be in an open world");
  }

  void Check(const v1::LinkSet& links) const { CheckLinks(model_, links); }

  void Check(const v1::Claim& claim) const {
    Require(!claim.by().empty(), "a claim needs 'by', the kind of agent that makes it");
    GetNamed(model_.kinds(), claim.by(), "kind");
    std::vector<std::string> valid = NamesOf(model_.kinds());
    for (const v1::Grid& grid : model_.grids()) valid.push_back(grid.name());
    for (const v1::Table& table : model_.tables()) valid.push_back(table.name());
    if (std::ranges::any_of(model_.kinds(), &v1::AgentKind::lattice)) valid.emplace_back("cells");
    Require(!claim.on().empty(), "a claim needs 'on', which is one of " + Listed(valid));
    Require(std::ranges::count(valid, claim.on()) > 0,
            UnknownName("value of 'on'", claim.on(), valid));
    Require(!claim.pairs() || claim.on() == claim.by(), "'pairs' is for a claim on its own kind");
  }

  void Check(const v1::Field& field) const {
    CheckGlslName(field.name());
    CheckLength(field);
    Require(field.length() == 0 || (field.name() != "position" && field.name() != "species"),
            fmt::format("'{}' cannot be an array", field.name()));
    Require(field.type() != v1::DATA_TYPE_UNSPECIFIED, "a field needs a 'type'");
    Require(field.name() != "id" && field.name() != "row",
            "every agent has 'id' and 'row' already");
    Require(field.name() != "species" || field.type() == v1::DATA_TYPE_UINT,
            "'species' must be a uint");
    Require(field.name() != "position" || !field.role(), "'position' takes no 'role'");
    Require(field.role() || field.columns_size() ==
                                std::max<int>(field.length(), 1) * ComponentCount(field.type()),
            "a field needs one of 'columns' for each component");
    std::ranges::for_each(field.columns(), CheckName);
    Require(field.name() != "position" || field.columns_size() == manifest_.world().size_size(),
            "'position' needs a component for each axis of the world");
  }

  void Check(const v1::Grid& grid) const { CheckGrid(model_, grid); }

  void Check(const v1::Input& input) const {
    Require(input.type() != v1::Input::TYPE_UNSPECIFIED, "an input needs a 'type'");
    Require(!FindNamed(model_.kinds(), input.name()) && !FindNamed(model_.links(), input.name()),
            fmt::format("'{}' is an input already", input.name()));
    Require(input.type() == v1::Input::TYPE_MASK ||
                (input.radius().empty() && input.blocked_by().empty()),
            "only a mask takes 'radius' and 'blocked_by'");
    if (input.type() == v1::Input::TYPE_NUMBERS && !FindNamed(model_.grids(), input.name())) {
      std::vector<std::string> valid = NamesOf(model_.grids());
      for (const v1::Table& table : model_.tables()) valid.push_back(table.name());
      return Require(FindNamed(model_.tables(), input.name()) != nullptr,
                     UnknownName("table or grid", input.name(), valid));
    }
    const v1::Grid& grid = GetNamed(model_.grids(), input.name(), "grid");
    Require(grid.role() != v1::ROLE_SCRATCH, "an input cannot fill a scratch grid");
    if (input.type() == v1::Input::TYPE_NUMBERS) return;
    Require(model_.dimensions() == 2 && !manifest_.world().centred(),
            "a mask, a map or a picture needs a 2D world that is not centred");
    FlatGrid(model_, input.name(), "a mask, a map or a picture");
    const bool picture = input.type() == v1::Input::TYPE_PICTURE;
    Require(grid.type() == (picture ? v1::DATA_TYPE_VEC4 : v1::DATA_TYPE_FLOAT),
            "a picture needs a grid of vec4, and a mask or a map one of float");
    if (!input.radius().empty()) CheckSize(model_, input.radius());
    if (!input.blocked_by().empty()) CheckMaskLike(grid, "blocked_by", input.blocked_by());
  }

  void Check(const v1::NetworkSource& network) const {
    const v1::Grid& field = GetNamed(model_.grids(), network.field(), "grid");
    Require(field.type() == v1::DATA_TYPE_FLOAT, "'field' must name a grid of float");
    Require(!network.threshold().empty(), "a network needs a 'threshold'");
    CheckSize(model_, network.threshold());
    CheckMaskLike(field, "food", network.food());
  }

  void CheckMaskLike(const v1::Grid& grid, std::string_view key, const std::string& name) const {
    const bool mask = GetNamed(model_.inputs(), name, "input").type() == v1::Input::TYPE_MASK;
    const v1::Grid& other = GetNamed(model_.grids(), name, "grid");
    Require(mask && &other != &grid && std::ranges::equal(other.size(), grid.size()) &&
                other.when() == grid.when(),
            fmt::format("'{}' must name another mask, with the 'size' and 'when' of the grid '{}'",
                        key, grid.name()));
  }

  void Check(const v1::Table& table) const {
    CheckGlslName(table.name());
    Require(table.type() != v1::DATA_TYPE_UNSPECIFIED, "a table needs a 'type'");
    CheckSize(model_, table.size());
    CheckSwitch(model_, "when", table.when(), false);
  }

  void Check(const v1::Texture& texture) const {
    Require(texture.size_size() == 2, "a texture needs 2 sizes");
    for (const std::string& size : texture.size()) CheckSize(model_, size, true);
  }

  void Check(const v1::Target& target) const {
    Require(model_.dimensions() == 3, "only a 3D camera can follow a target");
    Require(target.count().empty() ||
                Visible(model_, target.count(), true).type() == Parameter::TYPE_INT,
            "'count' must name an int parameter");
  }

  void Check(const v1::Stat& stat) const { CheckStat(model_, stat); }

  void Check(const v1::Tool& tool) const {
    Require(!tool.help().empty(), "a tool needs 'help'");
    CheckSwitch(model_, "enables", tool.enables(), false);
  }

  void Check(const v1::Preset& preset) const {
    if (const std::string& name = preset.light_version_of(); !name.empty()) {
      const auto& presets = model_.presets();
      const auto place = [&](const std::string& it) {
        return std::ranges::find(presets, it, &v1::Preset::name);
      };
      Require(GetNamed(presets, name, "preset").light_version_of().empty() &&
                  place(name) < place(preset.name()),
              "'light_version_of' must name an earlier preset that is not a light version itself");
    }
    std::ignore = Parameters(model_, preset.name());
  }

  void Check(const v1::Benchmark& benchmark) const {
    Require(benchmark.steps() > 0 || !benchmark.expect().empty(),
            "a benchmark needs 'steps' or 'expect'");
    Parameters(model_, benchmark.preset()).With(benchmark.params());
    Require(std::ranges::is_sorted(benchmark.expect(), {}, &v1::Expectation::step),
            "'expect' must be in order of step");
    const std::vector<std::string> keys = StatKeysOf(model_);
    for (const v1::Expectation& expected : benchmark.expect()) {
      if (std::ranges::count(keys, expected.stat()) == 0) {
        throw Invalid("{}", UnknownName("stat", expected.stat(), keys));
      }
      Require(expected.within() >= 0, "'within' must be at least 0");
    }
  }

  void CheckEntry(const v1::Pass& entry, bool drawing) const {
    if (!entry.passes().empty()) Locate(entry, [&] { CheckGroup(model_, entry, drawing); });
    for (const v1::Pass* pass : MembersOf(entry)) {
      Locate(*pass, [&] { CheckPass(manifest_, primitives_, *pass, entry, drawing); });
    }
  }

  const v1::Manifest& manifest_;
  const v1::Model& model_;
  const Primitives& primitives_;
  const Origins& origins_;
};

}  // namespace

void CheckManifest(const v1::Manifest& manifest, const Primitives& primitives,
                   const Origins& origins) {
  Checker(manifest, primitives, origins).CheckAll();
}

}  // namespace throng::model
