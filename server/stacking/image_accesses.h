#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>

#include "server/gpu/reflection.h"
#include "server/stacking/row_reader.h"

namespace throng::stacking {

// Moves a kernel's accesses to images and texel buffers into its world's slot. Worlds are layers of
// an image, so the device still deals with texels that lie beyond its edges.
class ImageAccesses {
 public:
  ImageAccesses(model::Rewriter& code, RowReader& row, std::span<const gpu::Binding> bindings);

  void Visit(model::Instruction& instruction);
  bool Has(Id variable) const { return images_.contains(variable); }

 private:
  struct Image {
    enum class Kind { kBuffer, kPlain, kLayered };

    Kind kind;
    std::size_t binding;
    Id stacked_type;
    // For a buffer: a texel has 2^shift words.
    std::uint32_t shift = 0;
  };

  Id Moved(const Image& image, Id coordinates);
  Id SizeOf(const Image& image, Id value);
  Id Integers(std::uint32_t count);

  model::Rewriter& code_;
  RowReader& row_;
  // By variable, and by the values that are loaded from it.
  std::map<Id, Image> images_;
};

}  // namespace throng::stacking
