#pragma once

#include <span>
#include <string>

#include "server/formats/png_text.h"
#include "server/render/painter.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// A whole file, from a picture in PixelFormat::kRgba. Only a PNG carries the texts. It takes a
// while, so keep it off the GPU thread. Throws if it fails.
std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format,
                        std::span<const formats::PngText> texts);

}  // namespace throng::stream
