#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/codecs/image_encoder.h"
#include "server/codecs/planes.h"
#include "server/render/painter.h"
#include "throng/v1/view.pb.h"

// Encoding takes a while, so keep it off the GPU thread. It throws if it fails.
namespace throng::stream {

// It holds the whole picture until it is finished, for libwebp can take no less.
std::unique_ptr<ImageEncoder> NewWebpEncoder(const ImageHeader& header);

// Divides a frame among about this many threads. The strips have no data yet.
std::vector<v1::Strip> PlanStrips(std::uint32_t width, std::uint32_t height, unsigned threads);
void EncodeStrip(const Planes& planes, std::uint32_t quality, v1::Strip& strip);

// Strips so small that a new frame need not wait long behind one, even on a thin link.
std::vector<v1::Strip> PlanLosslessStrips(std::uint32_t width, std::uint32_t height);
// From a picture in PixelFormat::kRgba.
void EncodeLosslessStrip(const engine::Picture& source, v1::Strip& strip);

}  // namespace throng::stream
