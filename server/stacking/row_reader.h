#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "server/stacking/plain_array.h"

namespace throng::stacking {

// Gives a kernel's code the words of its world's row. It reads those that are wanted in a new entry
// point, and calls the old one from there.
class RowReader {
 public:
  explicit RowReader(model::Rewriter& code) : code_(code) {}

  // A word of the row, shifted to the right.
  Id Word(std::uint32_t word, std::uint32_t shift = 0);
  // An index into a binding's stack, from one into this world's slot. If it is outside the slot it
  // is outside the stack, so that the device treats it as it would have alone. An element has
  // 2^shift words.
  Id InStack(std::size_t binding, Id index, std::uint32_t shift);

  // Call it last. `constants` is the kernel's block of push constants.
  void AddEntryPoint(Id constants, const PlainArray& table, std::uint32_t row_quads);

 private:
  Id WorkgroupId();
  Id FirstQuad(Id constants);
  void ReadRow(const PlainArray& table, Id first_quad);

  model::Rewriter& code_;
  // The variable for each word and shift.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Id> words_;
};

}  // namespace throng::stacking
