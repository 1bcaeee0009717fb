#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "server/runtime/batch.h"
#include "server/runtime/slicer.h"

namespace throng::engine {

class GpuThread;

// The batches of one simulation. They run in order, a slice at a time, by turns with those of other
// lanes. Use it on the GPU thread only.
class Lane : public std::enable_shared_from_this<Lane> {
 public:
  // `owner` names the simulation, in case the device hangs on its work.
  Lane(GpuThread& thread, std::string owner) : thread_(thread), owner_(std::move(owner)) {}

  GpuThread& thread() const { return thread_; }

  // Lets `record` fill a batch, and queues it unless that throws.
  void Submit(const std::function<void(Batch&)>& record, bool timed = false);
  // Drops what has not reached the device, even half a step. From then on Submit throws the reason.
  void Close(const Error& reason);

 private:
  friend class GpuThread;

  struct Job {
    Job(const gpu::Device& device, bool timed, Costs& costs);

    Batch batch;
    Slicer slicer;
    // Whether a slice is on the device. The next is sized by its time.
    bool running = false;
  };

  struct Turn {
    std::shared_ptr<Lane> lane;
    std::shared_ptr<Job> job;
    Slice slice;
    std::optional<gpu::Submission> submission;
  };

  void DropCancelled();
  // The device time that it has had. The lane with the least goes next.
  Seconds Standing() const;
  std::shared_ptr<Turn> TakeTurn();
  void EndTurn(const Turn& turn, Seconds taken);

  GpuThread& thread_;
  std::string owner_;
  Costs costs_;
  // Those with slices still to be cut.
  std::deque<std::shared_ptr<Job>> jobs_;
  // On a scale shared by all lanes.
  Seconds used_{};
  std::optional<Error> closed_;
};

}  // namespace throng::engine
