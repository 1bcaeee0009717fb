#pragma once

#include "server/base/workers.h"

namespace throng::stream {

// What the frame feeds of one server share.
class Studio {
 public:
  explicit Studio(unsigned threads) : encoders_(threads) {}

  // Waits for the encoders. Call it while the GPU thread, which they post to, still exists.
  void Stop() { encoders_.Stop(); }

 private:
  // Frames have threads of their own, so that no bulk transfer or compilation can delay them.
  Workers encoders_;
};

}  // namespace throng::stream
