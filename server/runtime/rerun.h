#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "server/base/reply.h"
#include "server/runtime/past.h"

namespace throng::engine {

// Does the last steps of a simulation again, on a copy, as often as it is asked to. Once made, it
// needs nothing of the simulation, which may play on, be reset or be deleted. Use it on the GPU
// thread only.
class Rerun {
 public:
  // Shown each step from the first to the last, with the look of the last.
  using Visit = std::function<void(const Simulation&, gpu::CommandList&)>;

  // It starts `steps_back` before the present, or as early as the past allows. `commands` must be
  // for the simulation's own lane, and must have run before Continue is called.
  Rerun(const Simulation& present, const std::shared_ptr<Past>& past, std::uint64_t steps_back,
        std::shared_ptr<Lane> lane, gpu::CommandList& commands);

  std::uint64_t first_step() const { return first_step_; }
  std::uint64_t last_step() const { return present_.step(); }
  // How many steps it takes to go through them so many times.
  std::uint64_t StepsFor(std::uint64_t rounds) const;

  // Submits the next few steps. Once they have run, the reply says whether they reached the last.
  // The call after that begins another round. It is of no more use after a failure.
  void Continue(const Visit& visit, std::function<bool()> cancelled, const Reply<bool>& reply);

 private:
  bool Record(const Visit& visit, Batch& batch);
  void ApplyDue(gpu::CommandList& commands);
  void StartHereNextTime(Batch& batch);

  // For its step, look and textures.
  Simulation present_;
  std::weak_ptr<Past> past_;
  std::shared_ptr<Lane> lane_;
  std::shared_ptr<const Moment> start_;
  std::uint64_t first_step_;
  // The past's commands from the index `log_offset_` on.
  Past::Log log_;
  std::size_t log_offset_;
  std::size_t next_ = 0;
  std::optional<Simulation> copy_;
};

}  // namespace throng::engine
