#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_writer.h"

namespace throng::client {

// Makes a video whose end runs into its start, by fading the last of its frames into the first. It
// is shorter by those first frames: a third of all, and at most 60. A partial video is a loop too.
// `video` must take raw pixels. Frames wait in a hidden file beside `path`.
std::unique_ptr<VideoWriter> MakeLoop(std::unique_ptr<VideoWriter> video, const std::string& path);

}  // namespace throng::client
