#include "client/lib/calls/model_folder.h"

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <system_error>

#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;

// The files travel in one message, which may have 4 MiB.
constexpr std::size_t kLargestModel = 3 << 20;

void AddFile(const fs::path& folder, const fs::path& file, v1::ModelSource& source) {
  RefuseSpecialFile(file);
  const std::string name = ValidUtf8(file.lexically_relative(folder).generic_string());
  if (source.raw_files().contains(name)) {
    throw InputError(
        fmt::format("two files in {} have names that are not UTF-8 and read as {}; rename one",
                    folder.string(), name));
  }
  (*source.mutable_raw_files())[name] = InputFile(file.string()).ReadAll(kLargestModel);
  if (source.ByteSizeLong() > kLargestModel) {
    throw InputError(fmt::format("the model in {} is longer than the limit of {} bytes",
                                 folder.string(), kLargestModel));
  }
}

}  // namespace

fs::path FolderOfModel(const fs::path& path) {
  return path.filename() == kManifestName ? (path.parent_path() / ".").lexically_normal() : path;
}

v1::ModelSource ReadModelFolder(const fs::path& folder) {
  v1::ModelSource source;
  AddFile(folder, folder / kManifestName, source);
  source.set_folder(AbsolutePath(folder));
  source.set_name(ValidUtf8(fs::weakly_canonical(folder / ".").filename().string()));

  std::error_code error;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    // Editors keep their locks and backups in hidden files.
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".glsl" && !entry->is_directory(ignored)) {
      AddFile(folder, entry->path(), source);
    }
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  return source;
}

}  // namespace throng::client
