#pragma once

#include <memory>

#include "server/base/workers.h"
#include "server/runtime/runner.h"
#include "server/runtime/weak.h"
#include "server/stream/shared_view.h"
#include "server/stream/stats_sampler.h"

namespace throng::stream {

// What the live views of one server share. Use it on the GPU thread.
class ViewRegistry {
 public:
  explicit ViewRegistry(unsigned threads) : encoders_(threads) {}

  // Frames have threads of their own, so that no bulk transfer or compilation can delay them.
  Workers& encoders() { return encoders_; }

  // For a client that has had `present` so far, or null. Throws Error if the view is not valid.
  std::shared_ptr<SharedView> SharedViewFor(engine::Runner& runner, const v1::View& view,
                                            const std::shared_ptr<SharedView>& present);
  std::shared_ptr<StatsSampler> SamplerFor(engine::Runner& runner);

 private:
  engine::WeakList<SharedView> shared_views_;
  engine::WeakList<StatsSampler> samplers_;
  Workers encoders_;
};

}  // namespace throng::stream
