#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "server/rpc/ensemble_session.h"

namespace throng::rpc {

// The ensembles that outlive their calls. Use it on the GPU thread.
class NamedEnsembles {
 public:
  explicit NamedEnsembles(const Limits& limits) : limits_(limits) {}

  // In place of any that has the name.
  void Add(const std::string& name, std::shared_ptr<EnsembleSession> session);
  // Throws Error if there is none.
  std::shared_ptr<EnsembleSession> Get(const std::string& name) const;
  void Delete(const std::string& name) { sessions_.erase(name); }

  // Deletes those that nobody has read for a day, and the oldest while too many are unread, or
  // those hold more than may be uploaded at once.
  // Call it when one loses its reader. It calls itself again when the next is due.
  void DeleteStale(engine::GpuThread& thread);
  // Deletes the one that has been unread for longest, unless even all of those would not free that
  // many bytes. Returns whether it did.
  bool MakeRoom(std::uint64_t bytes);

 private:
  bool HoldTooMuch() const;

  Limits limits_;
  std::map<std::string, std::shared_ptr<EnsembleSession>> sessions_;
  bool alarm_set_ = false;
};

}  // namespace throng::rpc
