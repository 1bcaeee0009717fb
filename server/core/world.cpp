#include "server/core/world.h"

#include <optional>
#include <string_view>

namespace throng::engine {
namespace {

std::optional<Boundary> BoundaryNamed(std::string_view name) {
  if (name == "wrap") return Boundary::kWrap;
  if (name == "reflect") return Boundary::kReflect;
  if (name == "open") return Boundary::kOpen;
  return std::nullopt;
}

}  // namespace

World::World(const v1::World& declared, const model::Parameters& parameters)
    : dimensions(declared.size_size()) {
  const std::optional<Boundary> fixed = BoundaryNamed(declared.boundary());
  boundary = fixed ? *fixed : BoundaryNamed(parameters.Choice(declared.boundary())).value();
  for (int axis = 0; axis < dimensions; ++axis) {
    size[axis] = static_cast<float>(parameters.Size(declared.size(axis)));
    origin[axis] = declared.centred() ? -size[axis] / 2 : 0;
  }
}

}  // namespace throng::engine
