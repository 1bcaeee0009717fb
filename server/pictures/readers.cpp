#include "server/pictures/readers.h"

#include <algorithm>

namespace throng::formats {

void CheckPictureSize(std::uint32_t width, std::uint32_t height, const std::string& file_name) {
  constexpr std::uint32_t kLongestSide = 65536;
  if (std::uint64_t{width} * height > kMostImagePixels || std::max(width, height) > kLongestSide) {
    throw Error(Error::Code::kTooLarge,
                "{} has {}x{} pixels, and an image may have as many as 8192x8192, with at most {} "
                "a side; scale it down",
                file_name, width, height, kLongestSide);
  }
}

Bitmap BlankRgba(std::uint32_t width, std::uint32_t height, const std::string& file_name) {
  CheckPictureSize(width, height, file_name);
  return {Bitmap::Kind::kRgba, width, height,
          std::vector<std::uint8_t>(std::size_t{4} * width * height)};
}

Error DamagedPicture(const std::string& file_name, std::string_view cause) {
  return Invalid("{} is damaged or cut short: {}", file_name, cause);
}

}  // namespace throng::formats
