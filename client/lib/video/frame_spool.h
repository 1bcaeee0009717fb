#pragma once

#include <cstddef>
#include <fstream>
#include <map>
#include <string>

#include "client/lib/files/output_file.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// Keeps frames of one size in the numbered slots of a hidden file, which goes with this object.
class FrameSpool {
 public:
  // The file lies beside the video of this path. Throws InputError.
  explicit FrameSpool(const std::string& path);

  // Both throw std::runtime_error. If the disk is full, the other slots can still be read.
  void Put(std::size_t slot, const VideoFrame& frame);
  VideoFrame Get(std::size_t slot);

 private:
  void Seek(std::size_t slot);
  [[noreturn]] void Fail() const;

  // Only its draft is used, and never committed.
  OutputFile file_;
  std::filebuf bytes_;
  std::size_t frame_bytes_ = 0;
  // By slot, and without their data.
  std::map<std::size_t, VideoFrame> frames_;
};

}  // namespace throng::client
