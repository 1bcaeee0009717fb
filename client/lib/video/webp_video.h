#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// A lossy animated WebP file that loops.
std::unique_ptr<VideoWriter> OpenWebpVideo(const std::string& path, const VideoOptions& options);

}  // namespace throng::client
