#pragma once

#include <string>
#include <string_view>

#include "server/pictures/stored_picture.h"

namespace throng::formats {

// Reads a PNG of any bit depth and colour type. Throws Error that names the file.
StoredPicture ReadPng(std::string_view bytes, const std::string& file_name);

}  // namespace throng::formats
