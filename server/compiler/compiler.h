#pragma once

#include <map>
#include <string>

#include "server/base/workers.h"
#include "server/compiler/glsl_to_spirv.h"
#include "server/gpu/device.h"
#include "server/gpu/kernel.h"
#include "server/manifest/definition.h"

namespace throng::model {

// A kernel from shaders/engine/, completed by a model.
struct KernelSource {
  // Such as "engine/agents.comp". It can include "prelude.glsl", which is generated, or
  // "model.glsl", which is the prelude with the grids and tables, and then the model's file of this
  // `kind`.
  std::string file;
  // What messages call it.
  std::string name;
  ShaderKind kind = ShaderKind::kRules;
  std::map<std::string, std::string> macros;
  // More generated files for it to include.
  Files extra_files;
  // The agents that it is over, if any. The kernel's own code knows them as Agent.
  const AgentSet* set = nullptr;
  // If false, it sees none of the model's files, and its cached SPIR-V outlasts edits to them.
  bool sees_folder = true;
};

// How far a model's code is trusted.
enum class TrustLevel {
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
  Compiler(const gpu::Device& device, const Definition& definition, TrustLevel trust,
           Seconds allowance);

  // Throws Error that names the model's own file and line.
  gpu::Kernel Compile(const KernelSource& source) const;

  // How kernels name one of the model's functions in a fault: from 1, or for any other name the
  // number after the last.
  std::uint32_t NumberOfFunction(const std::string& name) const;

  const Definition& definition() const { return definition_; }
  const StateSchema& schema() const { return definition_.schema; }
  const gpu::DeviceInfo& device() const { return device_.info(); }
  TrustLevel trust() const { return trust_; }

 private:
  Translation TranslationOf(const KernelSource& source) const;
  Translated Run(const Translation& translation, const KernelSource& source) const;

  const gpu::Device& device_;
  const Definition& definition_;
  TrustLevel trust_;
  Seconds allowance_;
  Clock::time_point deadline_;
  std::map<ShaderKind, Files> generated_;
};

}  // namespace throng::model
