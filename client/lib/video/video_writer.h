#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "client/lib/files/output.h"
#include "throng/v1/view.pb.h"

namespace throng::client {

inline bool IsRaw(v1::ImageFormat format) {
  return format == v1::IMAGE_FORMAT_RGBA || format == v1::IMAGE_FORMAT_RGBA_16;
}

struct VideoFrame {
  // The size of its pixels, at the format's depth and uncompressed.
  std::size_t RawBytes(v1::ImageFormat format) const {
    const bool deep = format == v1::IMAGE_FORMAT_RGBA_16 || format == v1::IMAGE_FORMAT_PNG_16;
    return std::size_t{width} * height * (deep ? 8 : 4);
  }

  // The same in every frame of a video.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  // In the writer's format.
  std::string data;
  // How many frame periods it stays for.
  std::uint32_t periods = 1;
  // The step that it shows.
  std::uint64_t step = 0;
};

// A video that is being written, in memory that does not grow with its length. It needs at
// least one frame. Methods throw std::runtime_error.
class VideoWriter : public Output {
 public:
  // What a frame's data must be: raw pixels, or for numbered pictures perhaps a PNG file.
  virtual v1::ImageFormat format() const { return v1::IMAGE_FORMAT_RGBA; }

  void Add(VideoFrame frame) {
    Encode(frame);
    Append(frame);
  }
  // The two halves of Add. Several threads may encode at once, while one appends in order.
  virtual void Encode(VideoFrame& /*frame*/) const {}
  virtual void Append(const VideoFrame& encoded) = 0;
};

}  // namespace throng::client
