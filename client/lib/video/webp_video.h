#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_writer.h"

namespace throng::client {

// A lossy animated WebP file that loops.
std::unique_ptr<VideoWriter> OpenWebpVideo(const std::string& path, double frames_per_second);

}  // namespace throng::client
