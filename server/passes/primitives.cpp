#include "server/passes/primitives.h"

#include <array>
#include <utility>

#include "server/passes/plain_passes.h"
#include "server/passes/supports.h"

namespace throng::engine {

// One line for each primitive: the function in this folder that returns its descriptor.
#define THRONG_FOR_EACH_PRIMITIVE(DO) \
  DO(BlurPrimitive)                   \
  DO(BloomPrimitive)                  \
  DO(SortPrimitive)                   \
  DO(NeighboursPrimitive)             \
  DO(SplatPrimitive)                  \
  DO(PoissonPrimitive)                \
  DO(ComponentsPrimitive)             \
  DO(DistancePrimitive)               \
  DO(NearestPrimitive)                \
  DO(TeamPrimitive)

#define THRONG_DECLARE(function) Primitive function();
#define THRONG_CALL(function) function(),

THRONG_FOR_EACH_PRIMITIVE(THRONG_DECLARE)

namespace {

const auto& Descriptors() {
  static const std::array descriptors = {THRONG_FOR_EACH_PRIMITIVE(THRONG_CALL)};
  return descriptors;
}

}  // namespace

model::Primitives Primitives() { return {Descriptors().begin(), Descriptors().end()}; }

std::unique_ptr<Pass> MakePass(const PassSource& source) {
  const Primitive* primitive = FindNamed(Descriptors(), source.declared.primitive());
  if (source.phase == Phase::kBake) return WithSupports(source, MakeBakePass(source));
  return WithSupports(source, primitive ? primitive->make(source) : MakePlainPass(source));
}

}  // namespace throng::engine
