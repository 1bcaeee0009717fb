#include "server/core/shader_check_report.h"

#include <array>
#include <cstdint>
#include <utility>

#include "server/manifest/source_line.h"
#include "server/sandbox/race_detection.h"

namespace throng::engine {
namespace {

enum class Kind : std::uint32_t { kNone, kIndex, kTexel, kNotFinite, kOutside, kRace };

// Of lib/races.glsl.
constexpr std::uint64_t kTouchBytes = std::uint64_t{20} << 18;

struct Report {
  Kind kind;
  std::uint32_t place;
  std::uint32_t step;
  // The number of a grid or field, or for a race its model::SubjectOf.
  std::uint32_t subject;
  std::array<std::int32_t, 4> numbers;
};

// A kernel can write anything into the report.
std::string NameAt(const std::vector<model::StateArray>& arrays, std::uint32_t index) {
  return index < arrays.size() ? arrays[index].name : "";
}

std::string Race(const Report& report, const model::StateSchema& schema) {
  constexpr std::string_view kHarm =
      "one changes it while another uses it in the same pass, so the result depends on their order";
  for (const model::StateArray& grid : schema.grids) {
    if (model::SubjectOf(grid.resource) != report.subject) continue;
    return fmt::format(
        "agents or texels race on the texel ({0}, {1}) of the grid '{2}': {3}; use either "
        "add_{2}() or raise_{2}() on a uint grid and read it in a later pass, or write to a second "
        "grid",
        report.numbers[0], report.numbers[1], grid.name, kHarm);
  }
  std::string name;
  for (const model::StateArray& table : schema.tables) {
    if (model::SubjectOf(table.resource) == report.subject) name = table.name;
  }
  return fmt::format(
      "agents or texels race on the entry {0} of the table '{1}': {2}; write atomicAdd({1}[i], n) "
      "on a uint table and read it in a later pass, or give each its own entry",
      report.numbers[0], name, kHarm);
}

std::string Problem(const Report& report, const model::StateSchema& schema) {
  const auto [first, second, third, fourth] = report.numbers;
  // For a report on an agent.
  const model::AgentSet& set = schema.sets[static_cast<std::uint32_t>(second) % schema.sets.size()];
  switch (report.kind) {
    case Kind::kIndex:
      return fmt::format("the index {} is out of bounds; it must be from 0 to {}", first,
                         third - 1L);
    case Kind::kTexel:
      return fmt::format(
          "the texel ({}, {}) is out of bounds of the grid '{}', which is {}x{}; confine_texel() "
          "brings it back",
          first, second, NameAt(schema.grids, report.subject), third, fourth);
    case Kind::kNotFinite:
      return fmt::format(
          "this function left '{}' of {} {} NaN or infinite; look for a division by zero, or "
          "for normalize() where unit() is safe",
          NameAt(set.fields, report.subject), set.singular, first);
    case Kind::kOutside:
      return fmt::format("this function left {} {} outside the world; confine() brings it back",
                         set.singular, first);
    default:
      return Race(report, schema);
  }
}

}  // namespace

void ShaderCheckReport::Declare(Layout& layout) {
  layout["mistake"] = {BufferShape{sizeof(Report)}};
  layout["touches"] = {BufferShape{kTouchBytes}};
}

ShaderCheckReport::ShaderCheckReport(std::shared_ptr<const model::Definition> definition,
                                     const PassContext& context)
    : definition_(std::move(definition)),
      report_(context.commands.Read(context.state.buffer("mistake"))) {}

std::string ShaderCheckReport::Describe() const {
  const Report& report = report_.contents<Report>()[0];
  if (report.kind == Kind::kNone) return {};
  return model::SourceLine::Unpack(report.place, definition_->files)
      .Say(fmt::format("at step {}, {}", report.step, Problem(report, definition_->schema)));
}

}  // namespace throng::engine
