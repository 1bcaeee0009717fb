#include "server/engine/mistake.h"

#include <array>
#include <cstdint>
#include <utility>

#include "server/model/place.h"

namespace throng::engine {
namespace {

enum class Kind : std::uint32_t { kNone, kIndex, kTexel, kNotFinite, kOutside, kEndlessLoop };

struct Report {
  Kind kind;
  std::uint32_t place;
  std::uint32_t step;
  // The number of a grid or field.
  std::uint32_t subject;
  std::array<std::int32_t, 4> numbers;
};

// A kernel can write anything into the report.
template <typename Entries>
std::string NameAt(const Entries& entries, std::uint32_t index) {
  return std::cmp_less(index, entries.size()) ? entries[static_cast<int>(index)].name() : "";
}

std::string Problem(const Report& report, const v1::Model& model) {
  const auto [first, second, third, fourth] = report.numbers;
  switch (report.kind) {
    case Kind::kIndex:
      return fmt::format("the index {} is out of bounds; it must be from 0 to {}", first,
                         third - 1L);
    case Kind::kTexel:
      return fmt::format(
          "the texel ({}, {}) is out of bounds of the grid '{}', which is {}x{}; confine_texel() "
          "brings it back",
          first, second, NameAt(model.grids(), report.subject), third, fourth);
    case Kind::kNotFinite:
      return fmt::format(
          "this function left '{}' of agent {} NaN or infinite; look for a division by zero, or "
          "for "
          "normalize() where unit() is safe",
          NameAt(model.fields(), report.subject), first);
    case Kind::kOutside:
      return fmt::format("this function left agent {} outside the world; confine() brings it back",
                         first);
    default:
      return fmt::format(
          "a loop in this function did not end for agent {}, and the driver cut it off", first);
  }
}

}  // namespace

void Mistake::Declare(Layout& layout) { layout["mistake"] = {BufferShape{sizeof(Report)}}; }

Mistake::Mistake(const Simulation& simulation, gpu::CommandList& commands)
    : program_(simulation.program()),
      report_(commands.Read(simulation.Record(commands).state.buffer("mistake"))) {}

std::string Mistake::Describe() const {
  const Report& report = report_.contents<Report>()[0];
  if (report.kind == Kind::kNone) return {};
  return model::Place::Unpack(report.place, program_->definition.files)
      .Say(fmt::format("at step {}, {}", report.step, Problem(report, program_->description())));
}

}  // namespace throng::engine
