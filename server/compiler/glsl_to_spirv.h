#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/model_files.h"

// From GLSL to SPIR-V, in this process.
namespace throng::model {

// How Throng's files include one of the model's.
inline constexpr std::string_view kFolderPrefix = "folder/";

// TranslateRequest in translator.proto carries the same fields to the compiler process.
struct Translation {
  // One of EmbeddedFiles.
  std::string file;
  std::map<std::string, std::string> macros;
  // Only Throng's own files can include these.
  Files generated;
  // The model's files can include each other and lib/. Each file is included once at most.
  Files folder;
  // Whether to vet the result and add guards to it, if it holds any of the model's code.
  bool guarded = false;
};

struct Translated {
  std::vector<std::uint32_t> spirv;
  // Without SPIR-V: glslang's messages, or why the result was refused.
  std::string errors;
};

Translated Translate(const Translation& translation);

}  // namespace throng::model
