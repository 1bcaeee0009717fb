#pragma once

#include <cstdint>
#include <deque>

#include "server/core/pass_context.h"
#include "throng/v1/checkpoint.pb.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

namespace throng::engine {

// The pointer of one simulation. Presses wait their turn, so each acts on at least one step.
class PointerQueue {
 public:
  // Throws Error for an unknown tool or a position that is not finite.
  void Apply(const v1::Model& model, const v1::Pointer& pointer);

  // The pointer for the next step, which it counts as done.
  PointerState TakeStep();

  // Forgets every press but one that is still held, which counts as new.
  void Restart();

  void Save(const v1::Model& model, v1::State& state) const;
  // Throws what Apply would.
  void Restore(const v1::Model& model, const v1::State& state);

 private:
  struct Press {
    PointerState state;
    // 0 while it is held.
    std::uint32_t ends_after = 0;
  };

  std::deque<Press> presses_;
};

}  // namespace throng::engine
