#include "server/compiler/glsl_to_spirv.h"

#include <glslang/build_info.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <shaderc/shaderc.hpp>
#include <utility>

#include "server/base/error.h"
#include "server/compiler/kernel_cache.h"
#include "server/sandbox/index_guards.h"
#include "server/sandbox/race_detection.h"
#include "server/sandbox/spirv_vetting.h"

namespace throng::model {
namespace {

constexpr std::size_t kLongestErrors = 4000;
constexpr const char* kMayRace = "MAY_RACE_";

// Serves includes from memory, so a shader cannot reach the file system.
class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  // `read` gets those of the model's files that are included.
  Includer(const Translation& translation, Files& read) : translation_(translation), read_(read) {}

  shaderc_include_result* GetInclude(const char* path, shaderc_include_type, const char* includer,
                                     std::size_t) override {
    const Files::value_type* file = Find(path, includer);
    if (!file) {
      constexpr std::string_view kMissing = "no such file";
      return new shaderc_include_result{"", 0, kMissing.data(), kMissing.size()};
    }
    const auto in_folder = translation_.folder.find(file->first);
    const bool own = in_folder == translation_.folder.end() || &*in_folder != file;
    if (!own) read_.insert(*file);
    const auto [name, first] = included_.insert(std::string(own ? kOwnPrefix : "") + file->first);
    return new shaderc_include_result{name->data(), name->size(), file->second.data(),
                                      first ? file->second.size() : 0};
  }

  void ReleaseInclude(shaderc_include_result* result) override { delete result; }

 private:
  static const Files::value_type* In(const Files& files, std::string_view path) {
    const auto found = files.find(path);
    return found == files.end() ? nullptr : &*found;
  }

  const Files::value_type* Find(std::string_view path, std::string_view includer) const {
    if (includer.starts_with(kOwnPrefix)) {
      if (path.starts_with(kFolderPrefix)) {
        return In(translation_.folder, path.substr(kFolderPrefix.size()));
      }
      const auto* generated = In(translation_.generated, path);
      return generated ? generated : In(EmbeddedFiles(), path);
    }
    if (const auto* library = path.starts_with("lib/") ? In(EmbeddedFiles(), path) : nullptr) {
      return library;
    }
    const auto beside = (std::filesystem::path(includer).parent_path() / path).lexically_normal();
    const auto* file = In(translation_.folder, beside.generic_string());
    return file ? file : In(translation_.folder, path);
  }

  const Translation& translation_;
  Files& read_;
  std::set<std::string> included_;
};

// Kept, because the first compilation builds glslang's symbol tables and takes 0.1 s.
const shaderc::Compiler& Shaderc() {
  static const shaderc::Compiler compiler;
  return compiler;
}

Translated TranslateAfresh(const Translation& translation, Files& read) {
  // No optimisation: drivers do their own, and binding by name needs the names.
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  options.SetAutoBindUniforms(true);
  options.SetSuppressWarnings();
  options.SetIncluder(std::make_unique<Includer>(translation, read));
  const bool checked = translation.macros.contains("CHECKED");
  if (checked) options.SetGenerateDebugInfo();
  for (const auto& [name, value] : translation.macros) options.AddMacroDefinition(name, value);

  const std::string name = std::string(kOwnPrefix) + translation.file;
  const shaderc::SpvCompilationResult result = Shaderc().CompileGlslToSpv(
      EmbeddedFiles().at(translation.file), shaderc_compute_shader, name.c_str(), options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    return {.errors = result.GetErrorMessage().substr(0, kLongestErrors)};
  }
  if (!checked && !(translation.guarded && !read.empty()))
    return {{result.cbegin(), result.cend()}};
  try {
    Module module({result.cbegin(), result.cend()});
    Vet(module);
    if (translation.macros.contains(kMayRace)) {
      WatchRaces(module);
    } else if (checked && MayRace(module)) {
      // Watching costs time at every dispatch, so only kernels that need it get its code.
      Translation watched = translation;
      watched.macros.emplace(kMayRace, "1");
      return TranslateAfresh(watched, read);
    }
    AddGuards(module, translation.folder);
    return {module.Words()};
  } catch (const Error& refusal) {
    return {.errors = refusal.what()};
  }
}

void Append(std::string& key, std::string_view name, std::string_view text) {
  key += fmt::format("\n{} {}:{}", name, text.size(), text);
}

// All but the text of the model's files.
std::string KeyOf(const Translation& translation) {
  std::string key = translation.file;
  for (const auto& [name, value] : translation.macros) Append(key, "#" + name, value);
  for (const auto& [path, text] : translation.generated) Append(key, path, text);
  for (const auto& [path, text] : translation.folder) Append(key, "/", path);
  return key;
}

std::string ThisBuild() {
  std::string build = fmt::format("{} glslang {}.{}.{}", THRONG_VERSION, GLSLANG_VERSION_MAJOR,
                                  GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
  for (const auto& [path, text] : EmbeddedFiles()) Append(build, path, text);
  return build;
}

Translated TranslateTrusted(const Translation& translation) {
  static const KernelCache cache(KernelCache::UsualRoot(), ThisBuild());
  std::string key = KeyOf(translation);
  for (const auto& [path, text] : translation.folder) Append(key, path, text);
  if (auto spirv = cache.Find(key); !spirv.empty()) return {std::move(spirv)};
  Files read;
  Translated translated = TranslateAfresh(translation, read);
  cache.Keep(key, translated.spirv);
  return translated;
}

// An edit leaves most of a model's kernels as they were, because they never read that file.
class Memory {
 public:
  Translated Translate(const Translation& translation) {
    const std::string key = KeyOf(translation);
    const std::scoped_lock lock(mutex_);
    const auto known = entries_.find(key);
    if (known != entries_.end() && std::ranges::includes(translation.folder, known->second.read)) {
      return known->second.result;
    }
    Entry entry;
    entry.result = TranslateAfresh(translation, entry.read);
    bytes_ += key.size() + 4 * entry.result.spirv.size();
    for (const auto& [path, text] : entry.read) bytes_ += text.size();
    if (bytes_ > kMostBytes) {
      entries_.clear();
      bytes_ = 0;
    }
    return (entries_[key] = std::move(entry)).result;
  }

 private:
  static constexpr std::size_t kMostBytes = 16 << 20;

  struct Entry {
    Files read;
    Translated result;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace

Translated Translate(const Translation& translation) {
  static Memory memory;
  return translation.guarded ? memory.Translate(translation) : TranslateTrusted(translation);
}

}  // namespace throng::model
