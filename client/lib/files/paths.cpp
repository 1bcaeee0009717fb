#include "client/lib/files/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <string_view>
#include <system_error>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/os/environment.h"
#include "client/lib/os/files.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUser = "$USER";
constexpr std::string_view kEscape = "\xEF\xBF\xBD";

// The length of the character that the text starts with, or 0 if that is not valid UTF-8.
std::size_t CharacterLength(std::string_view text) {
  namespace utf = boost::locale::utf;
  auto end = text.begin();
  const bool valid = utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, text.end()));
  return valid ? static_cast<std::size_t>(end - text.begin()) : 0;
}

std::string Escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = text.starts_with(kEscape) ? 0 : CharacterLength(text);
    escaped += length > 0 ? std::string(text.substr(0, length))
                          : fmt::format("{}{:02X}", kEscape, static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

std::string Unescaped(std::string text) {
  for (std::size_t at = 0; (at = text.find(kEscape, at)) != std::string::npos; ++at) {
    const std::string digits = text.substr(at + kEscape.size(), 2);
    unsigned char byte = 0;
    const char* const end =
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
    if (end - digits.data() == 2) text.replace(at, kEscape.size() + 2, 1, static_cast<char>(byte));
  }
  return text;
}

fs::path Home() { return (os::HomeFolder() / "").parent_path(); }

// Whether it is the user's own, as /scratch/ada or the Windows home under WSL. A project's folder
// of that name is not: for a colleague, "$USER" would there mean another file.
bool IsUsersFolder(const fs::path& folder) {
  std::error_code ignored;
  return !folder.filename().empty() && folder.filename() == Home().filename() &&
         (fs::equivalent(folder, Home(), ignored) || os::IsAllotted(folder) ||
          folder.parent_path().filename() == "Users");
}

fs::path WithoutUserName(const fs::path& path) {
  fs::path walked;
  fs::path result;
  for (const fs::path& part : path) result /= IsUsersFolder(walked /= part) ? kUser : part;
  return result;
}

fs::path WithUserName(const fs::path& path) {
  fs::path result;
  for (const fs::path& part : path) result /= part == kUser ? Home().filename() : part;
  return result;
}

}  // namespace

std::string ExtensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return extension;
}

std::string EndingOf(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  return extension == ".gz" ? ExtensionOf(path.stem()) + extension : extension;
}

fs::path InfixedPath(fs::path path, const std::string& infix) {
  std::string name = path.filename().string();
  return path.replace_filename(name.insert(name.size() - EndingOf(path).size(), '.' + infix));
}

fs::path PartialPath(fs::path path) { return InfixedPath(std::move(path), "partial"); }

// Links in the folders are resolved, because ".." in a relative path would not lead back over them.
std::string AbsolutePath(const std::filesystem::path& path) {
  const fs::path absolute = fs::absolute(path.empty() ? "." : path);
  std::error_code error;
  const fs::path resolved =
      fs::is_directory(absolute, error)
          ? fs::canonical(absolute, error)
          : fs::canonical(absolute.parent_path(), error) / absolute.filename();
  return Escaped(WithoutUserName(error ? absolute : resolved).generic_string());
}

fs::path PathFromScene(const fs::path& folder, std::string path) {
  // Windows would log in there with the user's password, only to see whether the file exists.
  const auto checked = [&](fs::path file) {
    const std::string host = os::HostOf(file);
    if (host.empty() || host == os::HostOf(folder / ".")) return file;
    throw InputError(fmt::format(
        "{} is on another machine than its scene; copy it, or give it on the command line",
        file.string()));
  };
  std::error_code ignored;
  fs::path as_written = checked(folder / path);
  if (os::IsSpecial(as_written) || fs::exists(as_written, ignored)) return as_written;
  std::ranges::replace(path, '\\', '/');
  return checked(folder / WithUserName(Unescaped(path)));
}

std::string WithHome(const std::string& path) {
  const bool from_home = fs::path(path).generic_string().starts_with("~/");
  return from_home && !Home().empty() ? Home().string() + path.substr(1) : path;
}

std::string ValidUtf8(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = CharacterLength(std::string_view(text).substr(at));
    if (length == 0) text[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return text;
}

}  // namespace throng::client
