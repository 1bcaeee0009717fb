#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "server/formats/png_text.h"

namespace throng::stream {

// What is known of a picture's file before it has any pixels.
struct ImageHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  // Whether the rows are in PixelFormat::kRgba16, and not kRgba.
  bool sixteen_bits = false;
  bool transparent = false;
  // For WebP. 0 is lossless.
  std::uint32_t quality = 0;
  // For PNG. 0 for none.
  double dpi = 0;
  std::vector<formats::PngText> texts;
};

// Makes a file from rows of pixels, top first. Each method adds to `file` what is ready, which the
// caller may take away. They take a while, so keep them off the GPU thread. They throw on failure.
class ImageEncoder {
 public:
  ImageEncoder() = default;
  ImageEncoder(const ImageEncoder&) = delete;
  ImageEncoder& operator=(const ImageEncoder&) = delete;
  virtual ~ImageEncoder() = default;

  virtual void AddRow(std::span<const std::uint8_t> row, std::string& file) = 0;
  virtual void Finish(std::string& /*file*/) {}
};

}  // namespace throng::stream
