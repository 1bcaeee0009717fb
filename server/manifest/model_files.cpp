#include "server/manifest/model_files.h"

#include <string_view>

namespace throng::model {

const Files& EmbeddedFiles() {
  static const Files files = {
#include "embedded_shaders.inc"
  };
  return files;
}

std::map<std::string, Files> BuiltInModelFolders() {
  constexpr std::string_view kRoot = "models/";
  std::map<std::string, Files> folders;
  for (const auto& [path, text] : EmbeddedFiles()) {
    if (!path.starts_with(kRoot)) continue;
    const std::size_t slash = path.find('/', kRoot.size());
    folders[path.substr(kRoot.size(), slash - kRoot.size())][path.substr(slash + 1)] = text;
  }
  return folders;
}

}  // namespace throng::model
