#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/engine/painter.h"
#include "throng/v1/view.pb.h"

// These take a while, so call them on the pool. Each throws if it fails.
namespace throng::stream {

// A whole file, from a picture in PixelFormat::kRgba.
std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format);

// Divides a frame among about this many threads. The strips have no data yet.
std::vector<v1::Strip> PlanStrips(std::uint32_t width, std::uint32_t height, unsigned threads);

// Fills in one strip, from a picture in PixelFormat::kYuv420.
void EncodeStrip(const engine::Picture& picture, v1::Strip& strip);

}  // namespace throng::stream
