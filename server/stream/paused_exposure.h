#pragma once

#include <memory>

#include "server/runtime/runner.h"
#include "server/stream/shared_picture.h"

namespace throng::stream {

// Begins to fill the picture with the exposure that a still would have, so that a paused view shows
// what will be printed, wherever its camera goes. The work ends when nobody holds the picture, and
// if it fails the picture is never ready.
//
// Returns false if the look needs no earlier steps, if no still could be made, or if the work
// would be too much for a view. Use it on the GPU thread. Throws Error if it cannot be queued.
bool ExposePaused(engine::Runner& runner, const v1::View& view,
                  const std::shared_ptr<SharedPicture>& picture);

}  // namespace throng::stream
