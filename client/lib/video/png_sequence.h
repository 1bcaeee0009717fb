#pragma once

#include <memory>
#include <string>

#include "client/lib/video/video_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// One PNG file for each frame, numbered from 0 where the file's name has %d or such as %05d. Each
// appears as soon as it is whole. An earlier sequence of that name is replaced as a whole, at
// Commit, and until then the new frames have other names. For a loop it takes raw pixels.
std::unique_ptr<VideoWriter> OpenPngSequence(const std::string& pattern,
                                             const VideoOptions& options);

}  // namespace throng::client
