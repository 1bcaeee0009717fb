#pragma once

#include <string_view>

#include "server/pictures/bitmap.h"

namespace throng::formats {

// What EXIF data starts with in a JPEG, and in some WebPs.
inline constexpr std::string_view kExifMark{"Exif\0\0", 6};

// Turns or mirrors a picture as its EXIF data says. As in picture viewers, it stays as it is if
// that is missing or cannot be read.
Bitmap Upright(Bitmap stored, std::string_view exif);

}  // namespace throng::formats
