#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/codecs/planes.h"
#include "server/render/painter.h"
#include "throng/v1/view.pb.h"

// Encoding takes a while, so keep it off the GPU thread. It throws if it fails.
namespace throng::stream {

// A whole file, from a picture in PixelFormat::kRgba. It is lossless if the view's quality is 0.
std::string EncodeWebpImage(const engine::Picture& source);

// Divides a frame among about this many threads. The strips have no data yet.
std::vector<v1::Strip> PlanStrips(std::uint32_t width, std::uint32_t height, unsigned threads);
void EncodeStrip(const Planes& planes, std::uint32_t quality, v1::Strip& strip);

// Strips so small that a new frame need not wait long behind one, even on a thin link.
std::vector<v1::Strip> PlanLosslessStrips(std::uint32_t width, std::uint32_t height);
// From a picture in PixelFormat::kRgba.
void EncodeLosslessStrip(const engine::Picture& source, v1::Strip& strip);

}  // namespace throng::stream
