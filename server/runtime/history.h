#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "server/simulation/simulation.h"

namespace throng::engine {

// A scene's file sets the number of agents. If that has been changed since, this changes it again.
std::optional<v1::Command> RecountOf(const Simulation& simulation);

// The scene that leads from a simulation's last reset to its present state. Pictures carry it.
class History {
 public:
  History() = default;
  // Goes on from a checkpoint's.
  explicit History(v1::Scene saved);

  // The simulation has just started, or been reset.
  void Begin(const Simulation& simulation);
  void Add(const v1::Command& stamped);
  void CountStep() { scene_.set_steps(scene_.steps() + 1); }
  // The simulation has read a file, which a scene can name only at its start.
  void AddInput(const std::string& input, const std::string& path, const Simulation& simulation);
  // Something has happened that no scene can tell.
  void Break(const std::string& reason);

  // Once it is broken, all that can be told is the present parameters, and why.
  v1::Scene Tell(const Simulation& simulation) const;

 private:
  v1::Scene scene_;
  std::size_t command_bytes_ = 0;
};

}  // namespace throng::engine
