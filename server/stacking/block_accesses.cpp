#include "server/stacking/block_accesses.h"

#include <algorithm>
#include <bit>

#include "server/base/error.h"
#include "server/stacking/row.h"

namespace throng::stacking {

BlockAccesses::BlockAccesses(model::Rewriter& code, RowReader& row,
                             std::span<const gpu::Binding> bindings, Id constants, bool texels)
    : code_(code), row_(row) {
  NoteLayouts();
  const auto& types = code.module().variable_types;
  places_[constants] = {{Block::Kind::kConstants}, types.at(constants)};
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const gpu::Binding& binding = bindings[i];
    const Id type = types.at(binding.variable);
    if (TypeOf(type).op != spv::OpTypeStruct) continue;
    const bool plain = IsPlainArray(type);
    places_[binding.variable] = {{plain ? Block::Kind::kArray : Block::Kind::kWords, i}, type};
    if (!plain) words_.emplace(i, AsWords(binding, type, texels));
  }
}

void BlockAccesses::NoteLayouts() {
  for (const auto& [op, operands] : code_.module().instructions) {
    if (op == spv::OpDecorate && operands[1] == spv::DecorationArrayStride) {
      strides_[operands[0]] = operands[2] / 4;
    } else if (op == spv::OpMemberDecorate && operands[2] == spv::DecorationOffset) {
      offsets_[{operands[0], operands[1]}] = operands[3] / 4;
    } else if (op == spv::OpMemberDecorate && operands[2] == spv::DecorationCoherent) {
      coherent_blocks_.push_back(operands[0]);
    }
  }
}

bool BlockAccesses::IsPlainArray(Id block) const {
  const auto& [op, array] = TypeOf(TypeOf(block).operands[1]);
  return op == spv::OpTypeRuntimeArray &&
         (PartCount(array[1]) == 0 || TypeOf(array[1]).op == spv::OpTypeVector);
}

PlainArray BlockAccesses::AsWords(const gpu::Binding& binding, Id block, bool texels) {
  const PlainArray words(code_, binding.variable, binding.name, 1, texels);
  if (std::ranges::count(coherent_blocks_, block) > 0) words.Qualify(spv::DecorationCoherent);
  if (!binding.written) words.Qualify(spv::DecorationNonWritable);
  // So that a compiler may move and share its loads, as it would those of a uniform.
  if (binding.kind == gpu::Binding::Kind::kUniformBuffer) words.Qualify(spv::DecorationRestrict);
  return words;
}

std::uint32_t BlockAccesses::PartCount(Id type) const {
  const auto& [op, operands] = TypeOf(type);
  if (op == spv::OpTypeStruct) return operands.size() - 1;
  if (op == spv::OpTypeArray) return code_.module().constants.at(operands[2]);
  return op == spv::OpTypeVector ? operands[2] : 0;
}

std::uint32_t BlockAccesses::Stride(Id type) const {
  return TypeOf(type).op == spv::OpTypeVector ? 1 : strides_.at(type);
}

BlockAccesses::Place BlockAccesses::Part(Place place, std::uint32_t index) const {
  const auto& [op, operands] = TypeOf(place.type);
  const bool member = op == spv::OpTypeStruct;
  place.word += member ? offsets_.at({place.type, index}) : index * Stride(place.type);
  place.type = operands[member ? 1 + index : 1];
  return place;
}

BlockAccesses::Place BlockAccesses::Indexed(Place place, Id index) {
  const auto& constants = code_.module().constants;
  if (constants.contains(index)) return Part(place, constants.at(index));
  const std::uint32_t stride = Stride(place.type);
  const Id words = code_.Compute(spv::OpIMul, {index, code_.Constant(stride)});
  place.more_words =
      place.more_words ? code_.Compute(spv::OpIAdd, {place.more_words, words}) : words;
  return Part(place, 0);
}

bool BlockAccesses::Visit(model::Instruction& instruction) {
  auto& [op, operands] = instruction;
  const bool atomic = op >= spv::OpAtomicExchange && op <= spv::OpAtomicXor;
  const bool reads = op == spv::OpAccessChain || op == spv::OpLoad || op == spv::OpArrayLength;
  if (!atomic && !reads && op != spv::OpStore) return true;
  const auto found = places_.find(operands[op == spv::OpStore ? 0 : 2]);
  if (found == places_.end()) return true;
  const Place& place = found->second;

  if (op == spv::OpAccessChain) return VisitChain(operands);
  if (op == spv::OpStore) {
    Store(place, operands[1]);
    return false;
  }
  if (atomic) {
    operands[2] = words_.at(place.block.binding).PointerTo(IndexOf(place));
  } else {
    const Id value = op == spv::OpLoad ? Load(place) : LengthOf(place, operands[3]);
    instruction = {spv::OpCopyObject, {operands[0], operands[1], value}};
  }
  return true;
}

// The operands are the result's type, the result, the base, and then the indices.
bool BlockAccesses::VisitChain(std::vector<Id>& operands) {
  Place place = places_.at(operands[2]);
  if (place.block.kind == Block::Kind::kArray) {
    const std::uint32_t shift = std::countr_zero(Stride(Part(place, 0).type));
    operands[4] = row_.InStack(place.block.binding, operands.at(4), shift);
    return true;
  }
  for (const Id index : std::span(operands).subspan(3)) place = Indexed(place, index);
  places_[operands[1]] = place;
  return false;
}

Id BlockAccesses::LengthOf(const Place& block, std::uint32_t member) {
  const Place array = Part(block, member);
  const Id words = code_.Compute(
      spv::OpISub, {row_.Word(Row::Length(block.block.binding)), code_.Constant(array.word)});
  return code_.Compute(spv::OpUDiv, {words, code_.Constant(Stride(array.type))});
}

Id BlockAccesses::IndexOf(const Place& place) {
  const Id word = code_.Constant(place.word);
  const Id own = place.more_words ? code_.Compute(spv::OpIAdd, {word, place.more_words}) : word;
  return row_.InStack(place.block.binding, own, 0);
}

Id BlockAccesses::Load(const Place& place) {
  std::vector<Id> parts(PartCount(place.type));
  for (std::uint32_t i = 0; i < parts.size(); ++i) parts[i] = Load(Part(place, i));
  if (!parts.empty()) return code_.Compute(spv::OpCompositeConstruct, parts, place.type);
  const bool pushed = place.block.kind == Block::Kind::kConstants;
  if (pushed && place.more_words) throw Invalid("it indexes the push constants with a variable");
  const Id word =
      pushed ? row_.Word(place.word) : words_.at(place.block.binding).Load(IndexOf(place));
  return place.type == code_.uint_type() ? word : code_.Compute(spv::OpBitcast, {word}, place.type);
}

void BlockAccesses::Store(const Place& place, Id value) {
  const std::uint32_t count = PartCount(place.type);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Place part = Part(place, i);
    Store(part, code_.Compute(spv::OpCompositeExtract, {value, i}, part.type));
  }
  if (count > 0) return;
  const Id word = place.type == code_.uint_type() ? value : code_.Compute(spv::OpBitcast, {value});
  words_.at(place.block.binding).Store(IndexOf(place), word);
}

}  // namespace throng::stacking
