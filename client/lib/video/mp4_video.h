#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_writer.h"

namespace throng::client {

// H.264 in an MP4 file, made by the ffmpeg on PATH. An odd side grows by a pixel, because players
// want even ones.
std::unique_ptr<VideoWriter> OpenMp4Video(const std::string& path, double frames_per_second);

}  // namespace throng::client
