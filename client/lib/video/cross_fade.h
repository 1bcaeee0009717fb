#pragma once

#include "client/lib/video/video_writer.h"

namespace throng::client {

// Mixes two frames of raw pixels as light mixes, so that a fade keeps its brightness. `share` is
// that of `to`, from 0 to 1.
VideoFrame CrossFade(const VideoFrame& from, VideoFrame to, float share, v1::ImageFormat format);

}  // namespace throng::client
