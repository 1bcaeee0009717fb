#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "client/lib/video/video_options.h"
#include "throng/v1/view.pb.h"

namespace throng::client {

// What to tell ffmpeg, so that it makes a video of the raw frames on its standard input.
class FfmpegCommand {
 public:
  // The path's ending gives the format. Throws InputError if it needs an encoder that is not among
  // `encoders`.
  FfmpegCommand(const std::string& path, const VideoOptions& options,
                const std::vector<std::string>& encoders);

  v1::ImageFormat frame_format() const { return frame_format_; }
  std::vector<std::string> Words(std::uint32_t width, std::uint32_t height,
                                 const std::filesystem::path& file) const;

 private:
  std::string OutputOptions(std::uint32_t width, std::uint32_t height) const;

  std::string extension_;
  std::string encoder_;
  VideoOptions options_;
  v1::ImageFormat frame_format_;
};

}  // namespace throng::client
