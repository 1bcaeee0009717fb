#pragma once

#include <memory>

#include "server/codecs/image_encoder.h"

namespace throng::stream {

std::unique_ptr<ImageEncoder> NewPngEncoder(ImageHeader header);

}  // namespace throng::stream
