#pragma once

#include <string>

namespace throng::model {

// Rules, in rules.glsl, can change the state but not see look parameters. Drawing, in draw.glsl,
// is the other way round.
enum class ShaderKind { kRules, kDraw };

inline std::string FileOf(ShaderKind kind) {
  return kind == ShaderKind::kDraw ? "draw.glsl" : "rules.glsl";
}

// A function that the engine calls, and that the model must therefore define.
struct Function {
  // Such as "void move(inout Agent agent)".
  std::string signature() const { return result + " " + name + "(" + parameters + ")"; }

  std::string result;
  std::string name;
  std::string parameters;
  ShaderKind kind = ShaderKind::kRules;
  // The word of model.toml that asks for it.
  std::string declared_as = name;
};

}  // namespace throng::model
