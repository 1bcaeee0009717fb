#pragma once

#include <string>

#include "server/render/painter.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// A whole file, from a picture in PixelFormat::kRgba. It takes a while, so keep it off the GPU
// thread. Throws if it fails.
std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format);

}  // namespace throng::stream
