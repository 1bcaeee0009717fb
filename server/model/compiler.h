#pragma once

#include <map>
#include <string>

#include "server/base/workers.h"
#include "server/gpu/device.h"
#include "server/gpu/kernel.h"
#include "server/model/manifest.h"
#include "server/model/prelude.h"

namespace throng::model {

// A kernel from shaders/engine/, completed by a model.
struct KernelSource {
  // Such as "engine/agents.comp". It can include "prelude.glsl", which is generated, or
  // "model.glsl", which is the prelude and then the model's file for the stage.
  std::string file;
  // What messages call it.
  std::string name;
  Stage stage = Stage::kRules;
  std::map<std::string, std::string> macros;
  // More generated files for it to include.
  Files extra_files;
};

// How far a model's code is trusted.
enum class Care {
  // It is built in.
  kTrusted,
  // It is compiled in a child process, vetted, and its indices are clamped.
  kGuarded,
  // Its kernels also report mistakes, through lib/checks.glsl.
  kChecked
};

// Makes kernels for one model on one device, which must both outlive it.
class Compiler {
 public:
  // Unless the model is trusted, all its kernels must be compiled within `allowance` from now.
  Compiler(const gpu::Device& device, const Definition& definition, Care care, Seconds allowance);

  // Throws Error that names the model's own file and line.
  gpu::Kernel Compile(const KernelSource& source) const;

  const Definition& definition() const { return definition_; }
  const gpu::DeviceInfo& device() const { return device_.info(); }
  Care care() const { return care_; }

 private:
  const gpu::Device& device_;
  const Definition& definition_;
  Care care_;
  Seconds allowance_;
  Clock::time_point deadline_;
  std::map<Stage, Files> generated_;
};

}  // namespace throng::model
