#include "server/runtime/scheduler.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::engine {
namespace {

constexpr double kLongestLease = 1e7;

void CheckName(const std::string& name) {
  if (name.size() > 64 || !IsAlphanumericOr(name, "._-")) {
    throw Invalid("a simulation's name must be up to 64 letters, digits, '.', '_' and '-', not {}",
                  Quoted(name));
  }
}

Error ShuttingDown() { return {Error::Code::kShutdown, "the server is shutting down"}; }

}  // namespace

Scheduler::~Scheduler() {
  thread_.Stop();
  counters.simulations -= entries_.size();
}

void Scheduler::Create(std::string name, Archive start, Lease lease, Reply<v1::Simulation> reply) {
  Post(reply.fail, [this, name, lease, reply, start = std::move(start)]() mutable {
    const std::string& model = start.program->description().name();
    if (name.empty()) name = FreeName(model);
    CheckName(name);
    if (entries_.contains(name)) {
      throw Error(Error::Code::kExists, "there already is a simulation named '{}'", name);
    }
    const double seconds = lease.time().count();
    if (!(seconds >= 0 && seconds <= kLongestLease)) {
      throw Invalid("lease_seconds must be from 0 to {}, not {}", kLongestLease, seconds);
    }
    const bool full = entries_.size() >= limits_.simulations;
    if (full && std::ranges::none_of(
                    entries_, [](const auto& it) { return it.second->runner->abandoned(); })) {
      throw Error(Error::Code::kTooLarge,
                  "this server holds {} simulations, and its limit is {}; delete one first",
                  entries_.size(), limits_.simulations);
    }
    const std::shared_ptr<Runner> runner = Runner::Create(name, start, lease, thread_);
    // Only now is it certain that the room will be used.
    if (full) DeleteKept(0);
    runner->lease().Renew(Clock::now());
    entries_[name] = std::make_shared<Entry>(Entry{runner, ++serials_});
    ++counters.simulations;
    if (!lease.endless()) WatchLease(name);
    log::Info("created the simulation '{}' of {}", name, model);
    reply.succeed(runner->Describe());
  });
}

void Scheduler::Delete(std::string name, Reply<std::monostate> reply) {
  Post(reply.fail, [=, this] {
    Remove(name, {Error::Code::kNotFound, "the simulation {} was deleted", Quoted(name)});
    reply.succeed({});
  });
}

void Scheduler::RenewLease(std::string name, Reply<std::monostate> reply) {
  Post(reply.fail, [=, this] {
    Lease& lease = Find(name).runner->lease();
    const bool was_kept = lease.kept();
    lease.Renew(Clock::now());
    if (was_kept) WatchLease(name);
    reply.succeed({});
  });
}

void Scheduler::List(Reply<std::vector<v1::Simulation>> reply) {
  Post(reply.fail, [=, this] {
    std::vector<v1::Simulation> simulations;
    simulations.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) simulations.push_back(entry->runner->Describe());
    reply.succeed(std::move(simulations));
  });
}

void Scheduler::With(std::string name, OnFailure fail, std::function<void(Runner&)> work) {
  Post(std::move(fail), [this, name, work = std::move(work)] { work(*Find(name).runner); }, name);
}

void Scheduler::Post(OnFailure fail, std::function<void()> work, const std::string& spared) {
  thread_.Post([this, spared, fail = std::move(fail), work = std::move(work)] {
    Attempt(fail, [&] {
      if (closed_) throw ShuttingDown();
      try {
        work();
      } catch (const NoRoom& lack) {
        if (!MakeRoom(lack.bytes(), spared)) throw;
        // Its memory is free only once the device has finished the slices that it has now.
        thread_.OpenLane()->Submit(
            [&](Batch& batch) { batch.Then([=, this] { Post(fail, work, spared); }); });
      }
    });
    SubmitDueSteps();
  });
}

bool Scheduler::MakeRoom(std::uint64_t bytes, const std::string& spared) {
  return drop_other_(bytes) || DeleteKept(bytes, spared);
}

void Scheduler::Wake() {
  thread_.Post([this] { SubmitDueSteps(); });
}

void Scheduler::Close() {
  thread_.Post([this] {
    closed_ = true;
    for (const auto& [name, entry] : entries_) {
      entry->runner->End(ShuttingDown());
      // Only lasting simulations are saved, so only their steps are worth finishing.
      if (!entry->runner->lease().endless()) entry->runner->lane().Close(ShuttingDown());
    }
  });
}

void Scheduler::ListLasting(Reply<std::vector<Lasting>> reply) {
  thread_.Post([=, this] {
    std::vector<Lasting> lasting;
    for (const auto& [name, entry] : entries_) {
      if (!entry->runner->lease().endless()) continue;
      lasting.push_back({name, entry->serial, entry->runner->revision(), entry->runner->failed()});
    }
    reply.succeed(std::move(lasting));
  });
}

void Scheduler::Checkpoint(Lasting simulation, Reply<Archive> reply) {
  thread_.Post([=, this] {
    Attempt(reply.fail, [&] {
      const Entry& entry = Find(simulation.name);
      if (entry.serial != simulation.serial) throw Error(Error::Code::kNotFound, "it was deleted");
      entry.runner->Save(/*recording=*/false, reply);
    });
  });
}

void Scheduler::OnDeleted(std::function<void()> on_deleted) {
  thread_.Post([this, on_deleted = std::move(on_deleted)] { on_deleted_ = on_deleted; });
}

Scheduler::Entry& Scheduler::Find(const std::string& name) {
  if (const auto found = entries_.find(name); found != entries_.end()) return *found->second;
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [known, entry] : entries_) names.push_back(known);
  throw Error(Error::Code::kNotFound, "{}", UnknownName("simulation", name, names));
}

// The count starts at random, so that a client which comes back, even after a restart, does not
// reach someone else's simulation.
std::string Scheduler::FreeName(const std::string& model) {
  std::string name;
  while (name.empty() || entries_.contains(name))
    name = fmt::format("{}-{:06x}", model, ++name_count_);
  return name;
}

void Scheduler::Remove(const std::string& name, const Error& reason) {
  Runner& runner = *Find(name).runner;
  runner.End(reason);
  runner.lane().Close(reason);
  log::Info("{}", reason.what());
  entries_.erase(name);
  --counters.simulations;
  if (on_deleted_) on_deleted_();
}

void Scheduler::WatchLease(const std::string& name) {
  const std::shared_ptr<Entry>& entry = entries_.at(name);
  const auto on_time = [this, name, weak = std::weak_ptr(entry), timer = ++entry->lease_timers] {
    const std::shared_ptr<Entry> watched = weak.lock();
    if (watched && watched->lease_timers == timer) JudgeLease(name);
  };
  thread_.PostAt(entry->runner->lease().end(), on_time);
}

void Scheduler::JudgeLease(const std::string& name) {
  Runner& runner = *Find(name).runner;
  const Lease::Verdict verdict = runner.lease().Judge(Clock::now(), runner.running());
  if (verdict == Lease::Verdict::kDelete) {
    return Remove(name, {Error::Code::kNotFound, "the lease of the simulation '{}' ran out", name});
  }
  if (verdict == Lease::Verdict::kPauseAndKeep) {
    log::Info("the lease of the simulation '{}' ran out, so it is paused and kept", name);
    runner.Pause();
  }
  WatchLease(name);
}

bool Scheduler::DeleteKept(std::uint64_t bytes, const std::string& spared) {
  Runner* oldest = nullptr;
  std::uint64_t kept_bytes = 0;
  for (const auto& [name, entry] : entries_) {
    Runner& runner = *entry->runner;
    if (!runner.abandoned() || name == spared) continue;
    kept_bytes += runner.Describe().memory_bytes();
    if (!oldest || runner.lease().end() < oldest->lease().end()) oldest = &runner;
  }
  if (!oldest || kept_bytes < bytes) return false;
  const std::string name = oldest->name();
  Remove(name, {Error::Code::kNotFound,
                "the simulation '{}' was deleted to make room, for its lease had run out", name});
  return true;
}

void Scheduler::SubmitDueSteps() {
  if (closed_) return;
  for (const auto& [name, entry] : entries_) {
    while (const std::optional<Clock::time_point> time = entry->runner->NextStepTime()) {
      if (*time > Clock::now()) {
        WakeAt(*time);
        break;
      }
      entry->runner->SubmitSteps([this] { SubmitDueSteps(); });
    }
  }
}

void Scheduler::WakeAt(Clock::time_point time) {
  if (time >= alarm_) return;
  alarm_ = time;
  thread_.PostAt(time, [this, time] {
    if (alarm_ == time) alarm_ = Clock::time_point::max();
    SubmitDueSteps();
  });
}

}  // namespace throng::engine
