#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/codecs/planes.h"

namespace throng::stream {

// OpenH264's encoder, for one stream. Any thread may use it, but only one at a time.
class H264Encoder {
 public:
  struct AccessUnit {
    std::string bytes;
    // Whether it builds on no earlier frame.
    bool key = false;
  };

  // Whether OpenH264 takes pictures of this size.
  static bool Takes(std::uint32_t width, std::uint32_t height);

  H264Encoder();
  ~H264Encoder();

  // Quality may change freely. A new size costs a key frame. It takes a while, and throws if it
  // fails.
  AccessUnit Encode(const Planes& planes, std::uint32_t quality);

 private:
  class Session;

  // Noise at a fine quantiser takes more bytes than raw pixels, and OpenH264 has no room for that.
  int finest_ = 0;
  std::unique_ptr<Session> session_;
};

}  // namespace throng::stream
