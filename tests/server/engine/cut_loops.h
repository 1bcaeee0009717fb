#pragma once

#include "tests/server/engine/sample_model.h"

namespace throng::test {

// Every lavapipe is guarded, but only older ones cut loops. Any other driver must finish this one.
inline bool DriverCutsLoops() {
  Sim sim(CompileModel(SampleModel(R"(
    step = [{ function = 'slow', over = 'agents' }]
    fields.position = { type = 'vec2' }
    fields.laps = { type = 'float' })",
                                   R"(
    void slow(inout Agent a) {
      for (uint i = 0u; i < 70000u * agent_count; ++i) a.laps += float(random() < 2.0);
    })")),
          "");
  if (ErrorOf([&] { sim.Step(); }) != "no error") return true;
  EXPECT_EQ(sim.Agents().at("laps").at(0), 70000);
  return false;
}

}  // namespace throng::test
