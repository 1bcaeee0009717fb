#pragma once

#include <cstdint>
#include <optional>

#include "server/render/gatherer.h"
#include "server/render/shot.h"

namespace throng::engine {

// The images of one picture or tile, and the light that they have gathered. Every picture is made
// on one, live or still. If a method throws, the plate is of no more use.
class Plate {
 public:
  // Throws Error if the shot could not be drawn.
  void Check(const Simulation& simulation, const Shot& shot) const;
  // A picture that has only its lens.
  static Picture Aim(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands);

  // The next light is the first. A shot of another size or medium needs that.
  void ForgetLight();
  // The next paths begin where the agents then are.
  void ForgetAgents() { tracked_step_.reset(); }

  // Only notes where the agents and the camera are.
  void Track(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands);
  // Adds the present step to the mean. The weight of the earlier ones is first multiplied by
  // `keep`. A tile may need its sketch, which must have gathered this step if the model blooms its
  // pixels.
  void Gather(const Simulation& simulation, const Shot& shot, double keep,
              gpu::CommandList& commands, const Plate* sketch = nullptr);
  // A sketch gives no pixels, but must be developed before its tiles are.
  Picture Develop(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands,
                  const Plate* sketch = nullptr);

 private:
  // Readies the images, and returns what the passes need.
  PassContext Ready(const Simulation& simulation, const Shot& shot, gpu::CommandList& commands,
                    const Plate* sketch);
  void TrackAgents(const Simulation& simulation, const Shot& shot, const PassContext& context);
  // Moves the light that is waiting into the exposure.
  void Settle(const Simulation& simulation, const Shot& shot, const PassContext& context);

  Storage storage_;
  Legend legend_;
  // Of all steps in the mean, where the latest has 1.
  double weight_ = 0;
  // The latest steps, whose light is not yet in the exposure, and what they share.
  std::uint32_t waiting_steps_ = 0;
  Gatherer::Scale waiting_scale_;
  float waiting_units_per_pixel_ = 0;
  // When the agents were last noted, and how many steps that was after the note before, or 0.
  std::optional<std::uint64_t> tracked_step_;
  std::uint64_t steps_moved_ = 0;
};

}  // namespace throng::engine
