#pragma once

#include "server/pictures/bitmap.h"

namespace throng::formats {

// In a photograph of a drawing, lamplight and shadows make paper dark enough to count as ink. This
// brightens each part of an RGBA picture until its paper is light. A picture whose ground is
// already light, or is too dark or colourful to be paper, stays as it is.
void LightenPaper(Bitmap& photograph);

}  // namespace throng::formats
