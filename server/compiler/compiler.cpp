#include "server/compiler/compiler.h"

#include <algorithm>
#include <optional>

#include "server/base/error.h"
#include "server/compiler/diagnosis.h"
#include "server/compiler/kind_glsl.h"
#include "server/compiler/lost_writes.h"
#include "server/compiler/own_names.h"
#include "server/compiler/prelude.h"
#include "server/compiler/translator_process.h"
#include "server/manifest/defaults.h"
#include "server/manifest/functions.h"

namespace throng::model {
namespace {

constexpr Seconds kLongestAllowance{86'400};

constexpr const char* kDeclarations = "#include \"declarations.glsl\"\n";
constexpr const char* kOwnKind = "#include \"own_kind.glsl\"\n";

std::string ModelGlsl(const Definition& definition, ShaderKind kind) {
  std::string glsl = fmt::format("#define WITH_MODEL_\n{}", kDeclarations);
  if (const std::string file = FileOf(kind); definition.files.contains(file)) {
    glsl += fmt::format("#include \"{}{}\"\n", kFolderPrefix, file);
  }
  return glsl + UndefineMacros(definition, kind) + DefaultFunctions(definition, kind) + kOwnKind +
         "#include \"engine/loop_guard.glsl\"\n";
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
  RefuseLostWrites(definition);
  for (const ShaderKind kind : {ShaderKind::kRules, ShaderKind::kDraw}) {
    generated_[kind] = {{"declarations.glsl", GeneratePrelude(definition, kind)},
                        {"prelude.glsl", std::string(kDeclarations) + kOwnKind},
                        {"model.glsl", ModelGlsl(definition, kind)}};
  }
}

std::uint32_t Compiler::NumberOfFunction(const std::string& name) const {
  const std::vector<Function>& functions = definition_.functions;
  return std::ranges::find(functions, name, &Function::name) - functions.begin() + 1;
}

Translation Compiler::TranslationOf(const KernelSource& source) const {
  Translation translation{source.file, source.macros, source.extra_files, definition_.files,
                          trust_ != TrustLevel::kTrusted};
  translation.generated.insert(generated_.at(source.kind).begin(),
                               generated_.at(source.kind).end());
  const AgentSet& set = source.set ? *source.set : schema().sets.front();
  translation.generated["own_kind.glsl"] = OwnKindGlsl(set);
  if (!source.sees_folder) {
    translation.folder.clear();
    const bool has_prelude =
        EmbeddedFiles().at(source.file).find("prelude.glsl") != std::string::npos;
    if (!has_prelude) return {source.file, source.macros};
  }
  auto& macros = translation.macros;
  macros["KIND_"] = std::to_string(source.set ? set.number : schema().sets.size());
  macros["OWN_COUNT_"] = CountGlsl(set);
  const gpu::Quirks& quirks = device().quirks;
  macros["GRID_PADDING"] = std::to_string(quirks.grid_padding);
  if (quirks.slow_storage_buffers) macros["TEXEL_BUFFERS"] = "1";
  if (quirks.slow_uniforms) macros["COPY_UNIFORMS"] = "1";
  if (quirks.slow_sines) macros["SLOW_SINES_"] = "1";
  if (quirks.crashes_on_constants) macros["HIDE_CONSTANTS_"] = "1";
  if (quirks.cuts_loops) {
    macros["LOOP_GUARD_"] = fmt::format("{}u", NumberOfFunction(source.name));
  }
  if (trust_ == TrustLevel::kChecked) {
    // Its value is the place to blame for what the pass as a whole does wrong.
    macros["CHECKED"] = fmt::format(
        "{}u", PlaceOfFunction(definition_, source.name, source.set).Pack(definition_.files));
  }

  return translation;
}

Translated Compiler::Run(const Translation& translation, const KernelSource& source) const {
  std::optional<Translated> translated = trust_ == TrustLevel::kTrusted
                                             ? Translate(translation)
                                             : TranslateInChild(translation, deadline_);
  if (!translated) {
    throw Error(
        Error::Code::kTooLarge, "{}",
        PlaceOfFunction(definition_, source.name)
            .Say(fmt::format("compiling '{}' went past this server's limit of {} s for a model",
                             source.name, allowance_.count())));
  }
  return std::move(*translated);
}

gpu::Kernel Compiler::Compile(const KernelSource& source) const {
  const Translation marked = TranslationOf(source);
  const Translation plain = Respelt(marked, {});
  const Names replacing = ReplacingNames(definition_, source.kind);
  Translated translated = Run(replacing.empty() ? plain : Respelt(marked, replacing), source);
  // Other clashes are sought only after a failure, so a misread name cannot break sound code.
  if (translated.spirv.empty()) {
    const Names clashing = ClashingNames(definition_, source.kind, marked);
    if (clashing != replacing) translated = Run(Respelt(marked, clashing), source);
  }
  if (translated.spirv.empty()) throw Diagnose(definition_, plain, AsWritten(translated.errors));
  try {
    return {device_, source.name, translated.spirv};
  } catch (const Error& error) {
    if (error.code() != Error::Code::kInvalid) throw;
    throw PlaceOfFunction(definition_, source.name).Blame(error.what());
  }
}

}  // namespace throng::model
