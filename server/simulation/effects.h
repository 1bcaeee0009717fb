#pragma once

namespace throng::engine {

// What a command, an edit or a step did to a simulation, for those who log, show or await it.
struct Effects {
  // Its description and picture may be out of date, by more than a step.
  bool edited = false;
  // It is back at its first step.
  bool reset = false;
  // Agents were started or removed, which is real work for the device.
  bool repopulated = false;
};

inline constexpr Effects kReset{.edited = true, .reset = true, .repopulated = true};

}  // namespace throng::engine
