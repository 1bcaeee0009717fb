#pragma once

#include <cstdint>

#include "client/lib/video/picture_options.h"

namespace throng::client {

struct VideoOptions {
  double frames_per_second = 30;
  PictureOptions picture;
  // Whether its end is to run into its start.
  bool loop = false;
  // The size of the frames if it is known, so that one which will not do is refused at once.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

}  // namespace throng::client
