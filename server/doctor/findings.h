#pragma once

#include <string>
#include <vector>

#include "server/doctor/machine.h"

namespace throng::doctor {

struct Finding {
  std::string fact;
  // What to do about it. It is empty when the fact is no problem.
  std::string fix;
};
using Findings = std::vector<Finding>;

// The makers of the GPUs that were found, which say which drivers matter.
struct Makers {
  bool nvidia = false;
  // AMD or Intel, whose drivers are Mesa's.
  bool mesa = false;
};

// The GPUs, their kernel drivers, their device files and MIG.
Makers ExamineHardware(const Machine& machine, Findings& findings);

// The Vulkan loader, the drivers' manifests and their libraries.
void ExamineDrivers(const Machine& machine, Makers makers, Findings& findings);

}  // namespace throng::doctor
