#pragma once

#include <string>
#include <string_view>

#include "server/pictures/stored_picture.h"

namespace throng::formats {

bool IsJpeg(std::string_view bytes);

// Reads a grey, colour or CMYK JPEG, progressive or not. Throws Error that names the file.
StoredPicture ReadJpeg(std::string_view bytes, const std::string& file_name);

}  // namespace throng::formats
