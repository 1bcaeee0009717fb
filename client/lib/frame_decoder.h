#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "throng/v1/view.pb.h"

namespace throng::client {

// A whole frame, decoded.
struct Picture {
  // What it shows. The strips are left out.
  v1::Frame frame;
  // 0xffRRGGBB, in rows from the top.
  std::vector<uint32_t> pixels;
  // The size of the WebP files that it came in.
  size_t encoded_bytes = 0;
};

// Turns the Frame messages of one stream into pictures.
class FrameDecoder {
 public:
  // Decodes the message's strips in parallel, and returns the picture if that completes it.
  // Throws std::runtime_error for a message that is damaged or contradicts itself.
  std::optional<Picture> Add(const v1::Frame& message);

 private:
  void Begin(const v1::Frame& message);

  Picture picture_;
  uint32_t rows_supplied_ = 0;
};

}  // namespace throng::client
