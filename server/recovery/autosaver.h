#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "server/base/workers.h"
#include "server/program/model_library.h"
#include "server/recovery/data_directory.h"
#include "server/runtime/scheduler.h"

namespace throng::engine {

// Keeps a scheduler's lasting simulations in a data directory. It has a thread of its own, so a
// slow disk holds up nothing else.
class Autosaver {
 public:
  // Returns once the directory's simulations are back. Throws Error if it cannot use the directory.
  Autosaver(const std::filesystem::path& path, Seconds interval, const ModelLibrary& library,
            Scheduler& scheduler);
  ~Autosaver();

  // Saves whatever has changed for the last time, so close the scheduler first. Returns false if
  // something could not be saved.
  bool Finish();

  // If the process ends before this is called with an empty name, the next one does not bring that
  // simulation back. Any thread may call it.
  void Suspect(const std::string& name) const;

 private:
  // A checkpoint that has been asked for.
  struct PendingSave {
    Scheduler::Lasting simulation;
    std::future<std::variant<Archive, std::string>> archive;
  };

  void Restore(const std::string& name, const ModelLibrary& library);
  void SetAsideSuspect() const;
  void SaveLater();
  // These return false if a save failed.
  bool SaveChanged();
  bool TrySave(PendingSave& pending);
  void Save(const Scheduler::Lasting& simulation, const Archive& archive);
  // Returns the simulations that there are.
  std::vector<Scheduler::Lasting> ForgetDeleted();

  DataDirectory directory_;
  Seconds interval_;
  Scheduler& scheduler_;
  // As they were when saved or restored. Files under other names are not ours to overwrite.
  std::map<std::string, Scheduler::Lasting> saved_;
  // Each is written in the first round after it has come, so that it holds up no other.
  std::vector<PendingSave> late_;
  Workers thread_{1};
};

}  // namespace throng::engine
