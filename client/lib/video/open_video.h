#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// Chooses by the path: a .webp, .gif, .webm, .mov or .mp4 file, or a pattern such as
// frames/%05d.png. Throws InputError if the path or the options will not do, or if ffmpeg is needed
// and not installed.
std::unique_ptr<VideoWriter> OpenVideo(const std::string& path, const VideoOptions& options);

}  // namespace throng::client
