#pragma once

#include <span>
#include <string>

#include "server/formats/png_text.h"
#include "server/render/painter.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// A whole file, from a picture in PixelFormat::kRgba. It takes a while, so call it on the pool.
// Only a PNG carries the texts. Throws if it fails.
std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format,
                        std::span<const formats::PngText> texts);

}  // namespace throng::stream
