#include "server/compiler/compiler.h"

#include <algorithm>
#include <optional>

#include "server/base/error.h"
#include "server/compiler/diagnosis.h"
#include "server/compiler/prelude.h"
#include "server/compiler/translator_process.h"
#include "server/manifest/defaults.h"
#include "server/manifest/functions.h"

namespace throng::model {
namespace {

constexpr Seconds kLongestAllowance{86'400};

std::string ModelGlsl(const Definition& definition, ShaderKind kind) {
  std::string glsl = "#define WITH_MODEL_\n#include \"prelude.glsl\"\n";
  if (const std::string file = FileOf(kind); definition.files.contains(file)) {
    glsl += fmt::format("#include \"{}{}\"\n", kFolderPrefix, file);
  }
  return glsl + DefaultFunctions(definition, kind) + "#include \"engine/loop_guard.glsl\"\n";
}

// From 1. A kernel that is not named for a function gets the number after the last.
std::size_t NumberOfFunction(const std::vector<Function>& functions, const std::string& name) {
  return std::ranges::find(functions, name, &Function::name) - functions.begin() + 1;
}

}  // namespace

Compiler::Compiler(const gpu::Device& device, const Definition& definition, TrustLevel trust,
                   Seconds allowance)
    : device_(device),
      definition_(definition),
      trust_(trust),
      allowance_(allowance),
      deadline_(After(Clock::now(), std::min(allowance, kLongestAllowance))) {
  if (trust != TrustLevel::kTrusted && !device.info().robust_images) {
    throw Error(Error::Code::kPrecondition,
                "only built-in models can run here, for the driver lacks VK_EXT_image_robustness, "
                "which keeps a model out of others' memory; update the driver");
  }
  for (const ShaderKind kind : {ShaderKind::kRules, ShaderKind::kDraw}) {
    generated_[kind] = {{"prelude.glsl", GeneratePrelude(definition, kind)},
                        {"model.glsl", ModelGlsl(definition, kind)}};
  }
}

gpu::Kernel Compiler::Compile(const KernelSource& source) const {
  Translation translation{source.file, source.macros, source.extra_files, definition_.files,
                          trust_ != TrustLevel::kTrusted};
  translation.generated.insert(generated_.at(source.kind).begin(),
                               generated_.at(source.kind).end());
  auto& macros = translation.macros;
  const gpu::Quirks& quirks = device().quirks;
  macros["GRID_PADDING"] = std::to_string(quirks.grid_padding);
  if (quirks.slow_storage_buffers) macros["TEXEL_BUFFERS"] = "1";
  if (quirks.slow_uniforms) macros["COPY_UNIFORMS"] = "1";
  if (quirks.slow_sines) macros["SLOW_SINES_"] = "1";
  if (quirks.crashes_on_constants) macros["HIDE_CONSTANTS_"] = "1";
  if (quirks.cuts_loops) {
    macros["LOOP_GUARD_"] =
        fmt::format("{}u", NumberOfFunction(definition_.functions, source.name));
  }
  if (trust_ == TrustLevel::kChecked) {
    // Its value is the place to blame for what the pass as a whole does wrong.
    macros["CHECKED"] =
        fmt::format("{}u", PlaceOfFunction(definition_, source.name).Pack(definition_.files));
  }

  const std::optional<Translated> translated = trust_ == TrustLevel::kTrusted
                                                   ? Translate(translation)
                                                   : TranslateInChild(translation, deadline_);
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
