#include "server/model/source.h"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "server/base/error.h"
#include "server/base/names.h"
#include "server/model/glsl_checks.h"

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

// The parsers do not end a line at a bare CR, so a comment would swallow the rest of such a file.
std::string PlainText(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

}  // namespace

Definition LoadSource(const v1::ModelSource& source) {
  std::size_t bytes = 0;
  for (const auto& [path, text] : source.files()) bytes += text.size();
  CheckSize(bytes, source.files().size());

  Files files;
  for (const auto& [path, text] : source.files()) {
    CheckPath(path);
    files[path] = PlainText(text);
  }
  Definition definition = LoadModel(PlainName(source.name()), std::move(files));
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
    } else if (entry->is_regular_file() && (path == "model.toml" || path.ends_with(".glsl"))) {
      CheckSize(bytes += entry->file_size(), source.files().size() + 1);
      std::string& text = (*source.mutable_files())[path];
      text.resize(entry->file_size());
      if (!std::ifstream(entry->path(), std::ios::binary).read(text.data(), std::ssize(text))) {
        throw Error(Error::Code::kPrecondition, "cannot read {}", entry->path().string());
      }
    }
  }
  return source;
}

}  // namespace throng::model
