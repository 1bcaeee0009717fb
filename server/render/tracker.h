#pragma once

#include "server/render/stage.h"

namespace throng::engine {

// What a picture has for each kind while it tracks: each agent's move, by slot.
inline constexpr const char* kMoves = "moves";

// Finds how the agents and the camera have moved from one picture to the next. Its notes are the
// picture's own, so the simulation carries nothing for it.
class Tracker : public Stage {
 public:
  using Stage::Stage;

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // Makes the latest note the one that moves are measured from, or with `forget` leaves none.
  void Advance(Storage& picture, bool forget, gpu::CommandList& commands) const;
  void Record(const PassContext& context) const;
};

}  // namespace throng::engine
