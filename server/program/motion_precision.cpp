#include "server/program/motion_precision.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "server/base/error.h"

namespace throng::engine {
namespace {

// Rounding errs by half a spacing at most.
constexpr double kSpacingsPerMove = 50;
constexpr int kFloatDigits = std::numeric_limits<float>::digits;

}  // namespace

double Motion::Farthest() const {
  if (speed == 0) return std::numeric_limits<double>::infinity();
  return std::ldexp(1, std::ilogb(speed / kSpacingsPerMove) + kFloatDigits);
}

void Motion::Check() const {
  if (resolved()) return;
  const double spacing = std::exp2(std::ceil(std::log2(extent)) - kFloatDigits);
  throw Invalid(
      "a move of {:g} a step ({}) would be lost in rounding: the world reaches to {:g}, where "
      "floats are {:g} apart; it may reach to {:g} for that speed, or the move must be at least "
      "{:g}",
      speed, cause, extent, spacing, Farthest(), kSpacingsPerMove * spacing);
}

Motion MotionIn(const Program& program, const model::Parameters& parameters) {
  const v1::World& declared = program.manifest().world();
  const World world(declared, parameters);
  Motion motion{.extent = std::ranges::max(world.size) / (declared.centred() ? 2 : 1)};
  for (const std::string& expression : declared.speed()) {
    for (const double speed : parameters.SizeForEach(expression)) {
      if (!std::isnormal(speed) || (motion.speed > 0 && std::abs(speed) >= motion.speed)) continue;
      motion.speed = std::abs(speed);
      motion.cause = model::NamesIn(expression).empty() ? "the model's speed" : expression;
    }
  }
  return motion;
}

}  // namespace throng::engine
