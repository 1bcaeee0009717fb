#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "throng/v1/view.pb.h"

namespace throng::client {

class H264Decoder;

// A whole frame, decoded.
struct Picture {
  // What it shows, and how it was sent. The coded data is left out.
  v1::Frame frame;
  // Of the pixels. A shrunk frame must be stretched to frame.width() x frame.height().
  uint32_t width = 0;
  uint32_t height = 0;
  // 0xffRRGGBB, in rows from the top.
  std::vector<uint32_t> pixels;
  // The size of the coded data that it came in.
  size_t encoded_bytes = 0;
  std::chrono::duration<double, std::milli> decode_time{};
  // When its last message came, if a WatchStream brought it.
  std::chrono::steady_clock::time_point arrived;
};

// Turns the Frame messages of one stream into pictures. It must be given all of them, in order.
class FrameDecoder {
 public:
  FrameDecoder();
  ~FrameDecoder();

  // Returns the picture if the message completes it. Strips are decoded in parallel.
  // Throws std::runtime_error for a message that is damaged or contradicts itself.
  std::optional<Picture> Add(const v1::Frame& message);

 private:
  void Begin(const v1::Frame& message);
  void AddStrips(const v1::Frame& message);
  void AddH264(const v1::Frame& message);

  Picture picture_;
  uint32_t rows_supplied_ = 0;
  std::string access_unit_;
  // Made when first needed.
  std::unique_ptr<H264Decoder> h264_;
};

}  // namespace throng::client
