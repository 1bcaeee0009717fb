#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "server/gpu/reflection.h"
#include "server/stacking/row_reader.h"

namespace throng::stacking {

// Moves a kernel's accesses to blocks into its world's slot, or for push constants into its row.
//
// A block that is one array of scalars or vectors only needs another index. A slot need not begin
// at a multiple of any other block's size, so those become arrays of words.
class BlockAccesses {
 public:
  BlockAccesses(model::Rewriter& code, RowReader& row, std::span<const gpu::Binding> bindings,
                Id constants, bool texels);

  // Returns whether to keep the instruction, which it may have changed.
  bool Visit(model::Instruction& instruction);

 private:
  struct Block {
    enum class Kind { kArray, kWords, kConstants };

    Kind kind;
    std::size_t binding = 0;
  };
  // What a pointer into a block points at.
  struct Place {
    Block block;
    Id type;
    // Its first word, counted from the block's: a constant, plus a value unless that is 0.
    std::uint32_t word = 0;
    Id more_words = 0;
  };

  void NoteLayouts();
  bool IsPlainArray(Id block) const;
  PlainArray AsWords(const gpu::Binding& binding, Id block, bool texels);

  const model::Instruction& TypeOf(Id type) const { return code_.module().types.at(type); }
  // 0 for a scalar.
  std::uint32_t PartCount(Id type) const;
  std::uint32_t Stride(Id type) const;
  Place Part(Place place, std::uint32_t index) const;
  Place Indexed(Place place, Id index);

  bool VisitChain(std::vector<Id>& operands);
  Id LengthOf(const Place& block, std::uint32_t member);
  // Among the words of its stack.
  Id IndexOf(const Place& place);
  Id Load(const Place& place);
  void Store(const Place& place, Id value);

  model::Rewriter& code_;
  RowReader& row_;
  std::map<Id, Place> places_;
  // By binding.
  std::map<std::size_t, PlainArray> words_;
  // In words: by struct and member, and by array.
  std::map<std::pair<Id, std::uint32_t>, std::uint32_t> offsets_;
  std::map<Id, std::uint32_t> strides_;
  std::vector<Id> coherent_blocks_;
};

}  // namespace throng::stacking
