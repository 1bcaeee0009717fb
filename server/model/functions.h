#pragma once

#include <string>
#include <vector>

#include "server/model/prelude.h"
#include "throng/v1/manifest.pb.h"

namespace throng::model {

// A function that the engine calls, and that the model must therefore define.
struct Function {
  // Such as "void move(inout Agent agent)".
  std::string signature() const { return result + " " + name + "(" + parameters + ")"; }
  // "rules.glsl" or "draw.glsl".
  std::string file() const { return FileOf(stage); }

  static std::string FileOf(Stage stage) {
    return stage == Stage::kDraw ? "draw.glsl" : "rules.glsl";
  }

  std::string result;
  std::string name;
  std::string parameters;
  Stage stage = Stage::kRules;
  // The word of model.toml that asks for it.
  std::string declared_as = name;
};

std::vector<Function> FunctionsOf(const v1::Manifest& manifest);

}  // namespace throng::model
