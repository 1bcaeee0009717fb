#pragma once

#include <string>

#include "server/program/program.h"

namespace throng::engine {

// Whether floats are fine enough to follow the agents' slowest move. A position is rounded to the
// nearest float after each, so a move below half their spacing is lost whole.
struct Motion {
  bool resolved() const { return extent <= Farthest(); }
  // Throws Error, with the figures, unless it is resolved.
  void Check() const;
  // How far from the origin rounding still changes the move by 1 % at most.
  double Farthest() const;

  // In world units a step. 0 if nothing moves, or the model does not say.
  double speed = 0;
  // The manifest's expression for it.
  std::string cause;
  // How far the world reaches from the origin.
  double extent = 0;
};

Motion MotionIn(const Program& program, const model::Parameters& parameters);

}  // namespace throng::engine
