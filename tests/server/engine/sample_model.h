#pragma once

#include <string>

#include "tests/server/harness.h"

namespace throng::test {

// A model's folder, with all that every model needs added to these parts. The manifest's part can
// hold top-level keys and then tables, but the world and `draw` are arguments of their own.
inline model::Files SampleModel(
    const std::string& manifest, const std::string& rules = "",
    const std::string& world = R"({ size = [100, 100], boundary = "open" })",
    const std::string& draw = R"([{ function = "ground", over = "pixels" }])",
    const std::string& drawing = "") {
  return {{"model.toml",
           fmt::format("world = {}\ndraw = {}\n{}\n", world, draw, manifest) +
               "[parameters.agents]\ntype = 'int'\ndefault = 1\nmin = 1\nmax = 1000000\n"},
          {"rules.glsl", rules},
          {"draw.glsl", "vec3 ground(vec2 pixel) { return vec3(0); }\n" + drawing}};
}

}  // namespace throng::test
