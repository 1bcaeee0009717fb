#pragma once

#include <string>
#include <string_view>

#include "server/pictures/stored_picture.h"

namespace throng::formats {

bool IsWebp(std::string_view bytes);

// Reads a still WebP, lossy or lossless. Throws Error that names the file.
StoredPicture ReadWebp(std::string_view bytes, const std::string& file_name);

}  // namespace throng::formats
