#pragma once

#include <cstdint>
#include <string>

#include "server/core/lens.h"
#include "server/render/stage.h"

namespace throng::engine {

// Gathers light into a picture's exposure: that of the agents, and that of the model's drawing.
// The agents' light is first counted in integers, for as many steps as those can hold.
class Gatherer : public Stage {
 public:
  // How the counts hold light.
  struct Scale {
    bool operator==(const Scale&) const = default;

    // For a pixel that an agent at rest covers.
    float counts_per_unit = 0;
    // How many steps they can take without overflow, even if all agents meet.
    std::uint32_t most_steps = 1;
  };

  using Stage::Stage;

  void Declare(const SizeContext& sizes, Layout& layout) const;
  Scale ScaleFor(const SizeContext& sizes, const Lens& lens) const;
  // Adds the agents to the counts, which it first clears if this is their `first` step. The lens is
  // null if it follows a target, and so is known only to the device. The Tracker's moves took
  // `steps_moved` steps.
  void Shine(const PassContext& context, const Lens* lens, const Scale& scale, bool first,
             std::uint64_t steps_moved) const;
  // Moves the exposure by this share towards the mean of the counts' steps, and the canvas.
  void Expose(const PassContext& context, const Scale& scale, std::uint32_t steps,
              double share) const;

 private:
  // Of the counts. 0 if there are none.
  std::uint32_t layers() const;
  // What one agent would give if it were spread over the whole world.
  double LevelPerAgent(const SizeContext& sizes) const;
  // In world units.
  float WidthIn(const World& world) const;
  // GLSL for the colour of `agent`, by what the model declares.
  std::string OwnColourOf(const model::AgentSet& set) const;
};

}  // namespace throng::engine
