#pragma once

#include <optional>
#include <string>

#include "client/lib/stream/yuv.h"

class ISVCDecoder;

namespace throng::client {

// OpenH264's decoder, for one stream.
class H264Decoder {
 public:
  H264Decoder();
  ~H264Decoder();
  H264Decoder(const H264Decoder&) = delete;
  H264Decoder& operator=(const H264Decoder&) = delete;

  // The planes last until the next call. Nothing if the data is damaged, or builds on a frame that
  // this decoder has not had.
  std::optional<YuvPlanes> Decode(const std::string& access_unit);

 private:
  ISVCDecoder* decoder_ = nullptr;
};

}  // namespace throng::client
