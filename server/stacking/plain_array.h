#pragma once

#include <cstdint>
#include <string>

#include "server/sandbox/spirv_rewriter.h"

namespace throng::stacking {

using Id = model::Rewriter::Id;

// An array of words or of quads of words that is added to a kernel. As in lib/arrays.glsl, it is a
// texel buffer on a device that reads those faster.
class PlainArray {
 public:
  // `words` is 1 or 4. If the kernel has a variable with that id, the array takes its place.
  PlainArray(model::Rewriter& code, Id variable, const std::string& name, std::uint32_t words,
             bool texels);

  void Qualify(spv::Decoration decoration) const { code_->Decorate({variable_, decoration}); }
  Id Load(Id index) const;
  // Only for words.
  void Store(Id index, Id value) const;
  // One that atomics can take.
  Id PointerTo(Id index) const;

 private:
  model::Rewriter* code_;
  Id variable_;
  Id element_;
  // 0 unless it is a texel buffer.
  Id image_ = 0;
};

// A new block whose only member has this type.
Id BlockOf(model::Rewriter& code, Id member);

}  // namespace throng::stacking
