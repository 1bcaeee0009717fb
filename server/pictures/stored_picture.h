#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/base/error.h"
#include "server/pictures/bitmap.h"

namespace throng::formats {

// What the reader of each format gives: the pixels in the file's own order.
struct StoredPicture {
  Bitmap bitmap;
  // Empty if the file has none.
  std::string exif;
  // Whether it is opaque and compressed with loss, as a camera's pictures are.
  bool photograph = false;
};

// Throws Error with kTooLarge past the limits on a picture's size.
void CheckPictureSize(std::uint32_t width, std::uint32_t height, const std::string& file_name);
// Room for a picture's pixels, after that check.
Bitmap BlankRgba(std::uint32_t width, std::uint32_t height, const std::string& file_name);

Error DamagedPicture(const std::string& file_name, std::string_view cause);

}  // namespace throng::formats
