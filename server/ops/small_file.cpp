#include "server/ops/small_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "server/base/error.h"
#include "server/base/text_decoding.h"

namespace throng::ops {

std::string ReadSmallFile(const std::filesystem::path& path, std::string_view what) {
  constexpr std::streamsize kMostBytes = 1 << 20;
  std::string bytes(kMostBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || file.read(bytes.data(), kMostBytes + 1).bad()) {
    throw Invalid("cannot read the {} {}: {}", what, path.string(), std::strerror(errno));
  }
  if (file.gcount() > kMostBytes) throw Invalid("the {} {} is over 1 MiB", what, path.string());
  bytes.resize(file.gcount());
  return bytes;
}

std::string ReadSmallText(const std::filesystem::path& path, std::string_view what) {
  return DecodeText(ReadSmallFile(path, what), path.string());
}

}  // namespace throng::ops
