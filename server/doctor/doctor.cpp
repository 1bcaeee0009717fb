#include "server/doctor/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <sstream>
#include <string>

#include "server/doctor/findings.h"
#include "server/gpu/device.h"

namespace throng::doctor {
namespace {

void PrintWrapped(const std::string& label, const std::string& text) {
  constexpr std::size_t kIndent = 8;
  constexpr std::size_t kWidth = 100;
  std::string line = fmt::format("{:<{}}", label, kIndent);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > kIndent && line.size() + word.size() >= kWidth) {
      fmt::print("{}\n", line);
      line.assign(kIndent, ' ');
    }
    line += " " + word;
  }
  fmt::print("{}\n", line);
}

// Returns whether it is a GPU.
bool PrintChosenDevice() {
  try {
    const gpu::Device device({});
    const gpu::DeviceInfo& info = device.info();
    if (info.software) {
      fmt::print("No GPU is usable. The server would run on the CPU, with {}.\n", info.name);
    } else {
      fmt::print("The server will use {}: {} MiB, driver {}, UUID {}.\n", info.name,
                 info.memory_bytes >> 20, info.driver, info.uuid);
    }
    return !info.software;
  } catch (const std::exception& failure) {
    fmt::print("No GPU is usable. The server would not start: {}.\n", failure.what());
    return false;
  }
}

}  // namespace

bool ExamineThisMachine() {
  const Machine machine = Machine::This();
  Findings findings;
  ExamineDrivers(machine, ExamineHardware(machine, findings), findings);
  for (const auto& [fact, fix] : findings) {
    PrintWrapped(fix.empty() ? "ok" : "PROBLEM", fact);
    if (!fix.empty()) PrintWrapped("", fix);
  }
  fmt::print("\n");
  // A broken driver can crash what follows.
  std::fflush(stdout);

  if (PrintChosenDevice()) return true;
  const bool explained = std::ranges::any_of(findings, [](auto& it) { return !it.fix.empty(); });
  fmt::print("{}\n", explained ? "Start with the first problem above."
                               : "Nothing above explains it. For the loader's own account, run "
                                 "this again with VK_LOADER_DEBUG=all.");
  return false;
}

}  // namespace throng::doctor
