#pragma once

#include <filesystem>
#include <string>

namespace throng::client {

// Such as ".png", in lower case however the path spells it.
std::string ExtensionOf(const std::filesystem::path& path);
// The path from the root, in UTF-8 and with '/' between its parts, as the API takes it.
std::string AbsolutePath(const std::filesystem::path& path);
// Puts '?' for each byte that is not valid UTF-8, which protobuf would refuse to carry.
std::string ValidUtf8(std::string text);

}  // namespace throng::client
