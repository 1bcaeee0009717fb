#include "server/compiler/prelude.h"
#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  const model::Definition definition = model::LoadModel(
      "fuzz", {{"model.toml", bytes}, {"rules.glsl", ""}, {"draw.glsl", ""}}, engine::Primitives());
  for (const v1::Preset& preset : definition.description().presets()) {
    const model::Parameters parameters(definition.description(), preset.name());
    parameters.Pack(false);
    const engine::World world(definition.manifest.world(), parameters);
  }
  model::GeneratePrelude(definition, model::ShaderKind::kRules);
  model::GeneratePrelude(definition, model::ShaderKind::kDraw);
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
