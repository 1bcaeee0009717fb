#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "server/base/reply.h"
#include "server/runtime/gpu_thread.h"
#include "server/runtime/lease.h"
#include "server/runtime/runner.h"

namespace throng::engine {

// Holds a server's simulations, and submits their steps as they fall due. Any thread may call it,
// and no call blocks.
class Scheduler {
 public:
  // A simulation that is meant to outlive the server: one without a lease.
  struct Lasting {
    std::string name;
    // Tells it from others that have had its name.
    std::uint64_t serial = 0;
    std::uint64_t revision = 0;
    // It has no state worth saving.
    bool failed = false;
  };

  Scheduler(const gpu::Device& device, const Limits& limits) : limits_(limits), thread_(device) {}
  ~Scheduler();

  // With an empty name it picks one.
  void Create(std::string name, Archive start, Lease lease, Reply<v1::Simulation> reply);
  void Delete(std::string name, Reply<std::monostate> reply);
  void RenewLease(std::string name, Reply<std::monostate> reply);
  void List(Reply<std::vector<v1::Simulation>> reply);

  // Runs `work` on the GPU thread. `fail` gets what it throws, or that there is no such simulation.
  void With(std::string name, OnFailure fail, std::function<void(Runner&)> work);
  // Runs `work` on the GPU thread, and then looks for steps to do. If it throws NoRoom and deleting
  // kept simulations other than `spared` can help, it is run again.
  void Post(OnFailure fail, std::function<void()> work, const std::string& spared = {});
  // Looks for steps to do, since something that held a simulation up has changed.
  void Wake();

  // On the GPU thread. Deletes something whose client has gone away, if that can help to free so
  // many bytes, and returns whether it did.
  bool MakeRoom(std::uint64_t bytes, const std::string& spared = {});
  // Offers it more to delete than simulations. Call it before any other method.
  void OnShortage(std::function<bool(std::uint64_t)> drop_other) {
    drop_other_ = std::move(drop_other);
  }

  GpuThread& thread() { return thread_; }

  // Stops every simulation, ends its calls, and refuses all later requests but those below.
  void Close();

  void ListLasting(Reply<std::vector<Lasting>> reply);
  void Checkpoint(Lasting simulation, Reply<Archive> reply);
  // `on_deleted` runs on the GPU thread.
  void OnDeleted(std::function<void()> on_deleted);

 private:
  struct Entry {
    std::shared_ptr<Runner> runner;
    std::uint64_t serial = 0;
    // Counts the timers that have watched the lease. Only the latest acts.
    std::uint64_t lease_timers = 0;
  };

  Entry& Find(const std::string& name);
  std::string FreeName(const std::string& model);
  void Remove(const std::string& name, const Error& reason);
  void WatchLease(const std::string& name);
  void JudgeLease(const std::string& name);
  // Deletes the abandoned simulation that was kept first, unless even all of them would not free
  // that many bytes. Returns whether it did.
  bool DeleteKept(std::uint64_t bytes, const std::string& spared = {});
  void SubmitDueSteps();
  void WakeAt(Clock::time_point time);

  Limits limits_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
  std::function<void()> on_deleted_;
  std::function<bool(std::uint64_t)> drop_other_ = [](std::uint64_t) { return false; };
  std::uint64_t serials_ = 0;
  std::uint64_t name_count_ = std::random_device()() >> 8;
  bool closed_ = false;
  Clock::time_point alarm_ = Clock::time_point::max();
  GpuThread thread_;
};

}  // namespace throng::engine
