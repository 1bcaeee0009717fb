#include "server/sandbox/untrusted_source.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <utility>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/base/text_decoding.h"
#include "server/manifest/load_model.h"
#include "server/sandbox/glsl_checks.h"

namespace throng::model {
namespace {

namespace fs = std::filesystem;

// Over ten times the largest built-in model.
constexpr std::size_t kMostBytes = 1 << 20;
constexpr std::size_t kMostFiles = 256;
constexpr std::size_t kLongestPath = 200;
constexpr std::size_t kLongestName = 40;

void CheckSize(std::size_t bytes, std::size_t files) {
  if (bytes <= kMostBytes && files <= kMostFiles) return;
  throw Error(Error::Code::kTooLarge,
              "the model has {} bytes in {} files, and the limits are {} bytes and {} files", bytes,
              files, kMostBytes, kMostFiles);
}

// Paths go into the compiler's directives and come back in its messages.
void CheckPath(const std::string& path) {
  const auto awkward = [](unsigned char c) {
    return std::iscntrl(c) != 0 ||
           std::string_view("<>:\"\\").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (path.empty() || path.size() > kLongestPath || path.starts_with('/') ||
      path.starts_with("../") || fs::path(path).lexically_normal() != path ||
      std::ranges::any_of(path, awkward)) {
    throw Invalid("the file name {} must be a plain path inside the model's folder", Quoted(path));
  }
  if (path.starts_with("lib/") && EmbeddedFiles().contains(path)) {
    throw Invalid("{}:1: Throng's library has a file of this name; give yours another", path);
  }
}

// A folder can be called anything, but the name goes into those of simulations and their files.
std::string PlainName(const std::string& folder) {
  std::string name = folder.substr(0, kLongestName);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return name.empty() ? "model" : name;
}

}  // namespace

v1::ModelSource DecodeSource(v1::ModelSource source) {
  // In order, so that the same file is blamed every time.
  for (const auto& [path, bytes] : Files(source.raw_files().begin(), source.raw_files().end())) {
    CheckPath(path);
    if (source.files().contains(path)) {
      throw Invalid("the file {} is in both files and raw_files; send it once", Quoted(path));
    }
    (*source.mutable_files())[path] = DecodeText(bytes, path);
  }
  source.clear_raw_files();
  return source;
}

Definition LoadSource(const v1::ModelSource& source, Primitives primitives) {
  std::size_t bytes = 0;
  for (const auto& [path, text] : source.files()) bytes += text.size();
  CheckSize(bytes, source.files().size());

  Files files;
  for (const auto& [path, text] : source.files()) {
    CheckPath(path);
    files[path] = PlainText(text);
  }
  Definition definition =
      LoadModel(PlainName(source.name()), std::move(files), std::move(primitives));
  CheckGlsl(definition);
  return definition;
}

v1::ModelSource ReadSource(const fs::path& folder) {
  v1::ModelSource source;
  source.set_name(folder.filename());
  std::size_t bytes = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string path = entry->path().lexically_relative(folder).generic_string();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((path == "model.toml" || path.ends_with(".glsl")) && !entry->is_directory()) {
      if (!entry->is_regular_file()) throw Invalid("{} is not a regular file", path);
      CheckSize(bytes += entry->file_size(), source.raw_files().size() + 1);
      // The API cannot carry a name that is not UTF-8.
      std::string& data = (*source.mutable_raw_files())[Printable(path)];
      data.resize(entry->file_size());
      if (!std::ifstream(entry->path(), std::ios::binary).read(data.data(), std::ssize(data))) {
        throw Error(Error::Code::kPrecondition, "cannot read {}", entry->path().string());
      }
    }
  }
  return DecodeSource(std::move(source));
}

}  // namespace throng::model
