#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// Parameter values that were sent but have not come back yet. Laid over the server's values, they
// keep the echo of an earlier edit from pulling a control backwards.
class PendingEdits {
 public:
  void Add(uint64_t command_id, const v1::ParameterChange& change) {
    for (const auto& [key, value] : change.params()) edits_[key] = {command_id, value};
  }

  // The server's values now take account of all commands up to this one.
  void SettleThrough(uint64_t command_id) {
    std::erase_if(edits_, [=](const auto& edit) { return edit.second.command_id <= command_id; });
  }

  // The server refused this command.
  void Withdraw(uint64_t command_id) {
    std::erase_if(edits_, [=](const auto& edit) { return edit.second.command_id == command_id; });
  }

  v1::Simulation LaidOver(v1::Simulation simulation) const {
    for (const auto& [key, edit] : edits_) (*simulation.mutable_params())[key] = edit.value;
    return simulation;
  }

 private:
  struct Edit {
    uint64_t command_id;
    google::protobuf::Value value;
  };
  std::map<std::string, Edit> edits_;
};

}  // namespace throng::viewer
