#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_writer.h"

namespace throng::client {

// Chooses by the path: FILE.webp, FILE.mp4, or a pattern such as frames/%05d.png. Throws InputError
// if the path or the rate will not do, or if ffmpeg is needed and not installed.
std::unique_ptr<VideoWriter> OpenVideo(const std::string& path, double frames_per_second);

}  // namespace throng::client
