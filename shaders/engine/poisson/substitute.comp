#version 450
// A stage of substitution after the first. The last one goes both ways in one dispatch.

#include "engine/poisson/substitution.glsl"

// The bits of `option`, as in TileSolver.
const int FORWARD = 1, BACK = 2, MEANS = 4;

void main() {
  int option = OPAQUE(arguments.option);
  if ((option & FORWARD) != 0) substitute_forward();
  if ((option & BACK) != 0) substitute_back((option & MEANS) != 0);
  check_loops();
}
