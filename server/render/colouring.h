#pragma once

#include <cstdint>

#include "server/passes/splat.h"
#include "server/render/legend.h"
#include "server/render/stage.h"

namespace throng::engine {

// Gives each agent a tint for the value that `colour_by` names. Its light takes that. Or else its
// shapes do, or a dot, and they are laid over a faded copy of the rest of the picture.
class Colouring : public Stage {
 public:
  using Stage::Stage;

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // These stand before and after the draw passes. The Tracker's moves took `steps_moved` steps.
  Legend Begin(const PassContext& context, std::uint64_t steps_moved) const;
  void Finish(const PassContext& context) const;

 private:
  struct Source;

  bool tints() const { return !darkroom_.colour_by.empty() && !darkroom_.colours_by_level(); }
  bool overlays() const { return tints() && !darkroom_.agents_as_light(); }
  bool needs_crowding() const { return tints() && darkroom_.colour_by == "density"; }
  Source SourceOf(const PassContext& context, const model::AgentSet& set,
                  std::uint64_t steps_moved) const;
  Splat DotsOf(const model::AgentSet& set) const;
};

}  // namespace throng::engine
