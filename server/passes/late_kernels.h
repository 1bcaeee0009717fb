#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "server/passes/pass.h"

namespace throng::engine {

// The engine's drawing kernels that only some looks need. Each is compiled when it is first asked
// for. None may hold any of the model's code, for they are trusted.
class LateKernels {
 public:
  // It compiles those that every plain picture needs, so that the GPU thread need not.
  LateKernels(const gpu::Device& device, const model::Definition& definition);

  // For a file of shaders/engine/, and perhaps for one kind. Any thread may call it.
  gpu::Kernel Get(const std::string& file, Macros macros = {},
                  const model::AgentSet* set = nullptr) const;

 private:
  const model::Compiler compiler_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<std::string, Macros, const model::AgentSet*>, gpu::Kernel> kernels_;
};

// A macro's value for `#if`.
inline std::string Switch(bool on) { return on ? "1" : "0"; }

}  // namespace throng::engine
