#pragma once

#include <cstddef>
#include <cstdint>

#include "server/gpu/kernel.h"

namespace throng::stacking {

// What kernels call the buffer of rows.
inline constexpr const char* kRowTable = "stacked_rows";

// All that a stacked kernel is told about one world, in words. A row begins with the push constants
// that the world would have had alone. The real ones say only where the dispatch's rows begin.
struct Row {
  // Where its slot of a binding's stack begins, and how much of that it has. Both count the words
  // of a buffer, or the layers of an image.
  static constexpr std::uint32_t Start(std::size_t binding) {
    return gpu::kConstantBytes / 4 + 2 * binding;
  }
  static constexpr std::uint32_t Length(std::size_t binding) { return Start(binding) + 1; }

  // Rows are read four words at a time.
  static constexpr std::uint32_t Quads(std::size_t bindings) {
    return gpu::DivideUp(Start(bindings), 4);
  }
};

}  // namespace throng::stacking
