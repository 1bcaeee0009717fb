#include "server/core/kernel_fault.h"

#include <cstdint>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/compiler/diagnosis.h"
#include "server/manifest/functions.h"

namespace throng::engine {
namespace {

// As in lib/faults.glsl.
constexpr std::uint32_t kTooManyShapes = ~0U;
constexpr std::uint32_t kTangledMaze = ~1U;
constexpr std::uint32_t kIdsSpent = ~2U;
constexpr std::uint32_t kUnfinishedMarch = ~3U;
constexpr std::uint32_t kTooManyLinks = ~4U;

constexpr std::string_view kCutOff =
    "was cut off, for this driver (lavapipe) allows a kernel only 65,535 iterations";

std::string AdviceOnLoop(const model::Definition& definition, const std::string& function) {
  for (const v1::Pass* pass : model::AllPasses(definition.manifest)) {
    const auto* primitive = FindNamed(definition.primitives, pass->primitive());
    if (pass->function() != function || !primitive) continue;
    if (!primitive->if_loop_cut.empty()) return primitive->if_loop_cut;
  }
  return "if the loop is meant to end, use a GPU, or spread it over a pass with 'repeat'";
}

std::string ReasonFor(const model::Definition& definition, const gpu::Buffer& report) {
  const std::uint32_t code = report.size() == 0 ? 0 : report.contents<std::uint32_t>()[0];
  if (code == 0) return {};
  if (code == kTooManyShapes) {
    return "the picture has more very large shapes than can be drawn; make them smaller, or zoom "
           "out";
  }
  if (code == kTangledMaze) {
    return "poisson ran out of room or time while it factorised these walls; use fewer tiles";
  }
  if (code == kUnfinishedMarch) {
    return "a distance pass ran out of time before it had reached every texel; give its grid the "
           "proportions of the world, so that the texels are nearer to square";
  }
  if (code == kTooManyLinks) {
    return "a pass asked for more than twice as many new links as their 'capacity', so that they "
           "could not all take part in the draw for it; raise the capacity";
  }
  const std::vector<model::Function>& functions = definition.functions;
  if (code == kIdsSpent) {
    return "all 2^31 ids of a kind have been used, and its agents cannot be numbered afresh, "
           "because the model refers to them by id";
  }
  if (const std::uint32_t index = code - KernelFault::SharedCell(1); index < functions.size()) {
    return model::PlaceOfFunction(definition, functions[index].name)
        .Say(fmt::format("two agents were in one cell of the lattice when '{}' ran; only "
                         "move_to_cell() and move_to_empty_cell() keep them apart",
                         functions[index].name));
  }
  if (code > functions.size()) {
    return fmt::format(
        "a loop in one of the model's stats {}, which 64 agents or texels share; "
        "do the work in a pass, or use a GPU",
        kCutOff);
  }
  const std::string& name = functions[code - 1].name;
  return model::PlaceOfFunction(definition, name)
      .Say(fmt::format("a loop in '{}' {}; {}", name, kCutOff, AdviceOnLoop(definition, name)));
}

}  // namespace

std::string KernelFault::reason() const {
  return definition_ ? ReasonFor(*definition_, code_) : "";
}

void KernelFault::Raise() const {
  if (definition_) RaiseFault(*definition_, code_);
}

void RaiseFault(const model::Definition& definition, const gpu::Buffer& code) {
  const std::string reason = ReasonFor(definition, code);
  if (!reason.empty()) throw Error(Error::Code::kPrecondition, "{}", reason);
}

}  // namespace throng::engine
