#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace throng::gateway {

struct EmbeddedFile {
  std::string_view name;
  std::span<const unsigned char> bytes;
};

// The page, as client/web built it. EmbedPage.cmake writes the definition.
std::vector<EmbeddedFile> EmbeddedFiles();

}  // namespace throng::gateway
