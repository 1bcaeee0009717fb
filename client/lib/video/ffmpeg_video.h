#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// A .gif, .webm, .mov or .mp4 file, made by the ffmpeg on PATH.
std::unique_ptr<VideoWriter> OpenFfmpegVideo(const std::string& path, const VideoOptions& options);

}  // namespace throng::client
