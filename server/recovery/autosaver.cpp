#include "server/recovery/autosaver.h"

#include <algorithm>
#include <future>
#include <memory>
#include <utility>
#include <variant>

#include "server/base/counters.h"
#include "server/base/log.h"
#include "server/formats/checkpoint_file.h"

namespace throng::engine {
namespace {

using Lasting = Scheduler::Lasting;

// A simulation whose state takes longer to come is in the middle of long work.
constexpr auto kPatience = std::chrono::seconds(3);

// Makes a request of the scheduler. The future gives its result, or why there is none.
template <typename T>
std::future<std::variant<T, std::string>> Ask(const std::function<void(Reply<T>)>& request) {
  const auto promise = std::make_shared<std::promise<std::variant<T, std::string>>>();
  auto future = promise->get_future();
  request({[promise](T value) { promise->set_value(std::move(value)); },
           [promise](const std::exception& failure) {
             promise->set_value(std::string(failure.what()));
           }});
  return future;
}

template <typename T>
T ResultOf(std::variant<T, std::string> outcome) {
  if (const auto* reason = std::get_if<std::string>(&outcome)) {
    throw Error(Error::Code::kPrecondition, "{}", *reason);
  }
  return std::get<T>(std::move(outcome));
}

template <typename T>
T Await(const std::function<void(Reply<T>)>& request) {
  return ResultOf<T>(Ask<T>(request).get());
}

std::vector<Lasting> ListLasting(Scheduler& scheduler) {
  return Await<std::vector<Lasting>>([&](auto reply) { scheduler.ListLasting(reply); });
}

// The server goes on, and tries again at the next interval.
OnFailure Logging(std::string action) {
  return [action = std::move(action)](const std::exception& failure) {
    log::Error("cannot {}: {}", action, failure.what());
  };
}

}  // namespace

Autosaver::Autosaver(const std::filesystem::path& path, Seconds interval,
                     const ModelLibrary& library, Scheduler& scheduler)
    : directory_(path), interval_(interval), scheduler_(scheduler) {
  SetAsideSuspect();
  scheduler_.thread().OnDeviceLost([this] { Suspect(scheduler_.thread().occupant()); });
  for (const std::string& name : directory_.Names()) {
    Attempt(Logging(fmt::format("restore the simulation '{}', whose files stay as they are", name)),
            [&] { Restore(name, library); });
  }
  for (const Lasting& restored : ListLasting(scheduler_)) saved_[restored.name] = restored;
  scheduler_.OnDeleted([this] { thread_.Post([this] { ForgetDeleted(); }); });
  SaveLater();
}

Autosaver::~Autosaver() {
  scheduler_.OnDeleted(nullptr);
  thread_.Stop();
  scheduler_.thread().OnDeviceLost([] {});
}

bool Autosaver::Finish() {
  thread_.Stop();
  bool saved = false;
  Attempt(Logging("save the simulations"), [&] {
    bool all = SaveChanged();
    // One that was late may have changed since it was asked for.
    while (!late_.empty()) {
      for (const PendingSave& pending : late_) pending.archive.wait();
      all = SaveChanged() && all;
    }
    saved = all;
  });
  return saved;
}

void Autosaver::Suspect(const std::string& name) const {
  Attempt(Logging("note which simulation the device is stuck on"),
          [&] { directory_.NoteSuspect(name); });
}

// Its start and draw passes are as suspect as its steps, so none of it may run.
void Autosaver::SetAsideSuspect() const {
  const std::string name = directory_.Suspect();
  if (directory_.Names().contains(name)) {
    for (const std::filesystem::path& file : directory_.FilesOf(name)) {
      log::Error(
          "the simulation '{}' hung the device and is not resumed; its checkpoint is set aside as "
          "{}",
          name, DataDirectory::SetAside(file, "hung").string());
    }
  }
  directory_.NoteSuspect({});
}

void Autosaver::Restore(const std::string& name, const ModelLibrary& library) {
  for (const std::filesystem::path& file : directory_.FilesOf(name)) {
    try {
      const Archive archive =
          Unpack(DataDirectory::Read(file), file, library, directory_.absolute_path());
      const auto restored = Await<v1::Simulation>(
          [&](auto reply) { scheduler_.Create(name, archive, Lease(), reply); });
      log::Info("restored the simulation '{}' at step {}", name, restored.step());
      if (archive.header.playing()) {
        scheduler_.With(name, Logging("resume " + name), [](Runner& runner) { runner.Play({}); });
      }
      return;
    } catch (const formats::DamagedFile& damage) {
      log::Error("{}; it is set aside as {}", damage.what(),
                 DataDirectory::SetAside(file, "damaged").string());
    }
  }
}

void Autosaver::SaveLater() {
  thread_.PostAt(After(Clock::now(), interval_), [this] {
    SaveChanged();
    SaveLater();
  });
}

// One at a time, so that main memory holds the state of only one, and of those that are late.
bool Autosaver::SaveChanged() {
  const std::vector<Lasting> present = ForgetDeleted();
  bool all_saved = true;
  const auto save_or_defer = [&](PendingSave pending, Seconds patience) {
    if (pending.archive.wait_for(patience) == std::future_status::ready) {
      all_saved = TrySave(pending) && all_saved;
    } else {
      late_.push_back(std::move(pending));
    }
  };
  for (PendingSave& pending : std::exchange(late_, {})) save_or_defer(std::move(pending), {});
  for (const Lasting& simulation : present) {
    const auto saved = saved_.find(simulation.name);
    const bool unchanged = saved != saved_.end() && saved->second.revision == simulation.revision;
    const auto is_it = [&](const PendingSave& it) {
      return it.simulation.serial == simulation.serial;
    };
    if (simulation.failed || unchanged || std::ranges::any_of(late_, is_it)) continue;
    const auto request = [&](Reply<Archive> reply) {
      scheduler_.Checkpoint(simulation, std::move(reply));
    };
    save_or_defer({simulation, Ask<Archive>(request)}, kPatience);
  }
  return all_saved;
}

bool Autosaver::TrySave(PendingSave& pending) {
  const Lasting& simulation = pending.simulation;
  const auto deleted = [&] {
    return std::ranges::count(ListLasting(scheduler_), simulation.serial, &Lasting::serial) == 0;
  };
  try {
    const auto archive = ResultOf<Archive>(pending.archive.get());
    if (deleted()) return true;
    Save(simulation, archive);
    ++counters.checkpoints_saved;
    return true;
  } catch (const std::exception& failure) {
    if (deleted()) return true;
    log::Error("cannot save the simulation '{}': {}", simulation.name, failure.what());
    ++counters.checkpoints_failed;
    return false;
  }
}

void Autosaver::Save(const Lasting& simulation, const Archive& archive) {
  const std::string bytes = archive.Pack(directory_.absolute_path());
  if (!saved_.contains(simulation.name)) {
    for (const std::filesystem::path& file : directory_.FilesOf(simulation.name)) {
      log::Warning("a new simulation has the name of {}, which was not restored and is now {}",
                   file.string(), DataDirectory::SetAside(file, "replaced").string());
    }
  }
  directory_.Write(simulation.name, bytes);
  saved_[simulation.name] = simulation;
}

std::vector<Lasting> Autosaver::ForgetDeleted() {
  std::vector<Lasting> present = ListLasting(scheduler_);
  std::erase_if(saved_, [&](const auto& saved) {
    if (std::ranges::count(present, saved.second.serial, &Lasting::serial) > 0) return false;
    Attempt(Logging("remove the files of " + saved.first), [&] { directory_.Remove(saved.first); });
    return true;
  });
  return present;
}

}  // namespace throng::engine
