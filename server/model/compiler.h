#pragma once

#include <map>
#include <string>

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

// Makes kernels for one model on one device, which must both outlive it.
class Compiler {
 public:
  Compiler(const gpu::Device& device, const Definition& definition);

  // Throws Error with the compiler's messages, which name the model's own files and lines.
  gpu::Kernel Compile(const KernelSource& source) const;

  const Definition& definition() const { return definition_; }
  const gpu::DeviceInfo& device() const { return device_.info(); }

 private:
  const gpu::Device& device_;
  const Definition& definition_;
  std::map<Stage, Files> generated_;
};

}  // namespace throng::model
