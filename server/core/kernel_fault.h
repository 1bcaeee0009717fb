#pragma once

#include <memory>
#include <string>
#include <utility>

#include "server/core/storage.h"
#include "server/manifest/definition.h"

namespace throng::engine {

// Whether kernels have reported that their results are wrong. See shaders/lib/faults.glsl.
class KernelFault {
 public:
  static Allocation Room() { return {BufferShape{4}}; }

  // The code for two agents in one cell, found around the function of this number.
  static std::uint32_t SharedCell(std::uint32_t function) { return kSharedCell | function; }
  static constexpr std::uint32_t kSharedCell = 1U << 30;

  KernelFault() = default;
  // `code` is a staging copy of the buffer that they report into.
  KernelFault(std::shared_ptr<const model::Definition> definition, gpu::Buffer code)
      : definition_(std::move(definition)), code_(std::move(code)) {}

  // Ask once the command list has run. It is empty if they have not.
  std::string reason() const;
  // Throws the reason, if there is one.
  void Raise() const;

 private:
  std::shared_ptr<const model::Definition> definition_;
  gpu::Buffer code_;
};

// The same for a caller that keeps the definition alive itself. An empty buffer reports nothing.
void RaiseFault(const model::Definition& definition, const gpu::Buffer& code);

}  // namespace throng::engine
