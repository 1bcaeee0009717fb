#pragma once

namespace throng::engine {

// What a command or a step did to a simulation, for those who log it, show it or wait for it.
struct Effects {
  // Parameters or keyframes took effect, so its description and picture may be out of date.
  bool edited = false;
  // It is back at its first step.
  bool reset = false;
  // Agents were started or removed, which is real work for the device.
  bool repopulated = false;
};

}  // namespace throng::engine
