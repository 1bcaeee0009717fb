#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/base/error.h"
#include "server/pictures/bitmap.h"

// The reader of each format, and what they share. Each throws Error that names the file.
namespace throng::formats {

// The pixels in the file's own order.
struct StoredPicture {
  Bitmap bitmap;
  // Empty if the file has none.
  std::string exif;
  // Whether it is opaque and compressed with loss, as a camera's pictures are.
  bool photograph = false;
};

bool IsJpeg(std::string_view bytes);
bool IsWebp(std::string_view bytes);

// Of any bit depth and colour type.
StoredPicture ReadPng(std::string_view bytes, const std::string& file_name);
// Grey, colour or CMYK, progressive or not.
StoredPicture ReadJpeg(std::string_view bytes, const std::string& file_name);
// A still one, lossy or lossless.
StoredPicture ReadWebp(std::string_view bytes, const std::string& file_name);

// Throws Error with kTooLarge past the limits on a picture's size.
void CheckPictureSize(std::uint32_t width, std::uint32_t height, const std::string& file_name);
// Room for a picture's pixels, after that check.
Bitmap BlankRgba(std::uint32_t width, std::uint32_t height, const std::string& file_name);

Error DamagedPicture(const std::string& file_name, std::string_view cause);

}  // namespace throng::formats
