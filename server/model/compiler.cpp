#include "server/model/compiler.h"

#include <memory>
#include <shaderc/shaderc.hpp>
#include <span>
#include <vector>

#include "server/base/error.h"
#include "server/model/text.h"

namespace throng::model {
namespace {

// Serves includes from memory, so a shader cannot reach the file system.
class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  explicit Includer(std::vector<const Files*> folders) : folders_(std::move(folders)) {}

  shaderc_include_result* GetInclude(const char* path, shaderc_include_type, const char*,
                                     std::size_t) override {
    for (const Files* folder : folders_) {
      if (const auto file = folder->find(path); file != folder->end()) {
        const auto& [name, text] = *file;
        return new shaderc_include_result{name.data(), name.size(), text.data(), text.size()};
      }
    }
    constexpr std::string_view kMissing = "no such file in the model's folder or in lib/";
    return new shaderc_include_result{"", 0, kMissing.data(), kMissing.size()};
  }

  void ReleaseInclude(shaderc_include_result* result) override { delete result; }

 private:
  std::vector<const Files*> folders_;
};

// Kept, because the first compilation builds glslang's symbol tables and takes 0.1 s.
const shaderc::Compiler& Shaderc() {
  static const shaderc::Compiler compiler;
  return compiler;
}

}  // namespace

Compiler::Compiler(const gpu::Device& device, const Definition& definition)
    : device_(device), definition_(definition) {
  for (const Stage stage : {Stage::kRules, Stage::kDraw}) {
    generated_[stage] = {
        {"prelude.glsl", GeneratePrelude(definition.manifest, stage)},
        {"model.glsl", fmt::format("#include \"prelude.glsl\"\n#include \"{}.glsl\"\n",
                                   stage == Stage::kDraw ? "draw" : "rules")}};
  }
}

gpu::Kernel Compiler::Compile(const KernelSource& source) const {
  // No optimisation: drivers do their own, and binding by name needs the names.
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  options.SetAutoBindUniforms(true);
  options.SetIncluder(std::make_unique<Includer>(std::vector{
      &source.extra_files, &generated_.at(source.stage), &EmbeddedFiles(), &definition_.files}));
  options.AddMacroDefinition("GRID_PADDING", std::to_string(device().grid_padding));
  if (device().lavapipe) options.AddMacroDefinition("LAVAPIPE");
  if (device().prefers_texel_buffers) options.AddMacroDefinition("TEXEL_BUFFERS");
  for (const auto& [name, value] : source.macros) options.AddMacroDefinition(name, value);

  const shaderc::SpvCompilationResult result = Shaderc().CompileGlslToSpv(
      EmbeddedFiles().at(source.file), shaderc_compute_shader, source.file.c_str(), options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    constexpr std::size_t kLongestMessage = 2000;
    throw Invalid("the pass '{}' of '{}' does not compile: {}", source.name,
                  definition_.description().name(),
                  Trimmed(result.GetErrorMessage().substr(0, kLongestMessage)));
  }
  return {device_, source.name, std::span(result.cbegin(), result.cend())};
}

}  // namespace throng::model
