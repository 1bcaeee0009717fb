#pragma once

#include <filesystem>
#include <string>

namespace throng::client {

// Such as ".png", in lower case however the path spells it.
std::string ExtensionOf(const std::filesystem::path& path);
// The same, but ".csv.gz" where that is ".gz".
std::string EndingOf(const std::filesystem::path& path);
// NAME.INFIX.EXT for NAME.EXT, where EXT is the whole ending.
std::filesystem::path InfixedPath(std::filesystem::path path, const std::string& infix);
// NAME.partial.EXT, likewise.
std::filesystem::path PartialPath(std::filesystem::path path);
// The path from the root, as the API takes it and scenes come to hold it. It has '/' between its
// parts, "$USER" for the name of the user's own folder, and U+FFFD with two hexadecimal digits
// for each byte that is not UTF-8.
std::string AbsolutePath(const std::filesystem::path& path);
// The file that a scene in `folder` means by a path, which may be spelt as above or as on Windows.
// Throws InputError if the path names another machine than the folder's.
std::filesystem::path PathFromScene(const std::filesystem::path& folder, std::string path);
// Expands a leading "~/", which a shell leaves alone in a quoted variable and after "--option=".
std::string WithHome(const std::string& path);
// Puts '?' for each byte that is not valid UTF-8, which protobuf would refuse to carry.
std::string ValidUtf8(std::string text);

}  // namespace throng::client
