#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "server/sandbox/spirv_rewriter.h"

namespace throng::stacking {

using Id = model::Rewriter::Id;

// Gives a kernel's code the words of its world's row. It reads those that are wanted in a new entry
// point, and calls the old one from there.
class RowReader {
 public:
  // `texels` says whether quads are read from texel buffers.
  RowReader(model::Rewriter& code, bool texels) : code_(code), texels_(texels) {}

  // A word of the row, shifted to the right.
  Id Word(std::uint32_t word, std::uint32_t shift = 0);
  // An index into a binding's stack, from one into this world's slot. If it is outside the slot it
  // is outside the stack, so that the device treats it as it would have alone. An element has
  // 2^shift words.
  Id InStack(std::size_t binding, Id index, std::uint32_t shift);

  // For read-only arrays of four words each.
  void DeclareQuads(Id variable, const std::string& name);
  Id LoadQuad(Id variable, Id index);

  // A block of one array of these elements.
  Id ArrayBlock(Id element, std::uint32_t stride);

  // Call it last. `constants` is the kernel's block of push constants, and `bindings` their number.
  void AddEntryPoint(Id constants, std::size_t bindings, std::uint32_t free_binding);

 private:
  Id quad_type() { return code_.Type(spv::OpTypeVector, {code_.uint_type(), 4}); }
  Id texels_type();
  Id WorkgroupId();
  Id FirstQuad(Id constants);
  void ReadRow(Id table, Id first_quad);

  model::Rewriter& code_;
  bool texels_;
  // The variable for each word and shift.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Id> words_;
};

}  // namespace throng::stacking
