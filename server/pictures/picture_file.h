#pragma once

#include <string>
#include <string_view>

#include "server/pictures/bitmap.h"

namespace throng::formats {

// Whether the file is meant as a picture, though it may be damaged or of a format that is not read.
bool LooksLikeImage(std::string_view bytes, const std::string& file_name);

// Throws Error, which names the valid formats, if a file starts as another kind of picture does.
void RefuseOtherPictures(std::string_view bytes, const std::string& file_name);

enum class Orientation { kUpright, kAsStored };

// Reads a PNG, a JPEG or a WebP, whatever its name. Throws Error that names the file.
Bitmap DecodePicture(std::string_view bytes, Bitmap::Kind kind, const std::string& file_name,
                     Orientation orientation = Orientation::kUpright);

}  // namespace throng::formats
