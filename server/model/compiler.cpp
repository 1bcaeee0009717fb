#include "server/model/compiler.h"

#include <algorithm>
#include <optional>

#include "server/base/error.h"
#include "server/model/defaults.h"
#include "server/model/diagnosis.h"
#include "server/model/functions.h"
#include "server/model/translator_process.h"

namespace throng::model {
namespace {

constexpr Seconds kLongestAllowance{86'400};

std::string ModelGlsl(const Definition& definition, Stage stage) {
  std::string glsl = "#include \"prelude.glsl\"\n";
  if (const std::string file = Function::FileOf(stage); definition.files.contains(file)) {
    glsl += fmt::format("#include \"{}{}\"\n", kFolderPrefix, file);
  }
  return glsl + DefaultFunctions(definition, stage) + "#include \"engine/loop_guard.glsl\"\n";
}

// From 1. A kernel that is not named for a function gets the number after the last.
std::size_t NumberOfFunction(const v1::Manifest& manifest, const std::string& name) {
  const std::vector<Function> functions = FunctionsOf(manifest);
  return std::ranges::find(functions, name, &Function::name) - functions.begin() + 1;
}

}  // namespace

Compiler::Compiler(const gpu::Device& device, const Definition& definition, Care care,
                   Seconds allowance)
    : device_(device),
      definition_(definition),
      care_(care),
      allowance_(allowance),
      deadline_(After(Clock::now(), std::min(allowance, kLongestAllowance))) {
  if (care != Care::kTrusted && !device.info().robust_images) {
    throw Error(Error::Code::kPrecondition,
                "only built-in models can run here, for the driver lacks VK_EXT_image_robustness, "
                "which keeps a model out of others' memory; update the driver");
  }
  for (const Stage stage : {Stage::kRules, Stage::kDraw}) {
    generated_[stage] = {{"prelude.glsl", GeneratePrelude(definition.manifest, stage)},
                         {"model.glsl", ModelGlsl(definition, stage)}};
  }
}

gpu::Kernel Compiler::Compile(const KernelSource& source) const {
  Translation translation{source.file, source.macros, source.extra_files, definition_.files,
                          care_ != Care::kTrusted};
  translation.generated.insert(generated_.at(source.stage).begin(),
                               generated_.at(source.stage).end());
  auto& macros = translation.macros;
  macros["GRID_PADDING"] = std::to_string(device().grid_padding);
  if (device().lavapipe) {
    macros["LAVAPIPE"] = "1";
    macros["FUNCTION_NUMBER_"] =
        fmt::format("{}u", NumberOfFunction(definition_.manifest, source.name));
  }
  if (device().prefers_texel_buffers) macros["TEXEL_BUFFERS"] = macros["COPY_UNIFORMS"] = "1";
  if (care_ == Care::kChecked) {
    // Its value is the place to blame for what the pass as a whole does wrong.
    macros["CHECKED"] =
        fmt::format("{}u", PlaceOfFunction(definition_, source.name).Pack(definition_.files));
  }

  const std::optional<Translated> translated =
      care_ == Care::kTrusted ? Translate(translation) : TranslateInChild(translation, deadline_);
  if (!translated) {
    throw Error(
        Error::Code::kTooLarge, "{}",
        PlaceOfFunction(definition_, source.name)
            .Say(fmt::format("compiling '{}' went past this server's limit of {} s for a model",
                             source.name, allowance_.count())));
  }
  if (translated->spirv.empty()) throw Diagnose(definition_, translation, translated->errors);
  try {
    return {device_, source.name, translated->spirv};
  } catch (const Error& error) {
    if (error.code() != Error::Code::kInvalid) throw;
    throw PlaceOfFunction(definition_, source.name).Blame(error.what());
  }
}

}  // namespace throng::model
