#pragma once

#include <string>

#include "client/lib/video/picture_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// A PNG file of a frame of raw pixels, which have the options' depth. It is like one of the
// server's, but has no scene.
std::string EncodePng(const VideoFrame& frame, const PictureOptions& options);

}  // namespace throng::client
