#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "server/runtime/batch.h"
#include "server/runtime/slicer.h"

namespace throng::engine {

// The batches of one simulation. They run in order, a slice at a time, by turns with those of other
// lanes. Use it on the GPU thread only.
class Lane : public std::enable_shared_from_this<Lane> {
 public:
  // `owner` names the simulation. `on_work` is called whenever a batch has been queued.
  Lane(const gpu::Device& device, std::string owner, std::function<void(Lane&)> on_work)
      : device_(device), owner_(std::move(owner)), on_work_(std::move(on_work)) {}

  const std::string& owner() const { return owner_; }

  // Lets `record` fill a batch, and queues it unless that throws.
  void Submit(const std::function<void(Batch&)>& record, bool timed = false);
  // Drops what has not reached the device, even half a step. From then on Submit throws the reason.
  void Close(const Error& reason);

  // The rest is for whoever gives lanes their turns.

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

  bool idle() const { return jobs_.empty(); }
  // Whether its next slice must wait for the one that is on the device.
  bool waiting() const { return jobs_.front()->running; }
  void DropCancelled();
  // Drops every batch without telling anyone.
  void Abandon() { jobs_.clear(); }
  // The device time that it has had. The lane with the least goes next.
  Seconds Standing() const;
  // So that a lane cannot save up time while it is idle.
  void RaiseUseTo(Seconds floor) { used_ = std::max(used_, floor); }
  std::shared_ptr<Turn> TakeTurn();
  void EndTurn(const Turn& turn, Seconds taken);

 private:
  const gpu::Device& device_;
  std::string owner_;
  std::function<void(Lane&)> on_work_;
  Costs costs_;
  // Those with slices still to be cut.
  std::deque<std::shared_ptr<Job>> jobs_;
  // On a scale shared by all lanes.
  Seconds used_{};
  std::optional<Error> closed_;
};

}  // namespace throng::engine
