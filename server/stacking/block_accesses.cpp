#include "server/stacking/block_accesses.h"

#include <algorithm>
#include <bit>

#include "server/stacking/row.h"

namespace throng::stacking {

BlockAccesses::BlockAccesses(model::Rewriter& code, RowReader& row,
                             std::span<const gpu::Binding> bindings, Id constants)
    : code_(code), row_(row) {
  NoteLayouts();
  const auto& types = code.module().variable_types;
  places_[constants] = {{Block::Kind::kConstants, 0, constants}, types.at(constants)};
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const gpu::Binding& binding = bindings[i];
    const Id type = types.at(binding.variable);
    if (TypeOf(type).op != spv::OpTypeStruct) continue;
    const Block::Kind kind = KindOf(binding, type);
    places_[binding.variable] = {{kind, i, binding.variable}, type};
    if (kind == Block::Kind::kUniforms) row.DeclareQuads(binding.variable, binding.name);
    if (kind == Block::Kind::kWords) DeclareWords(binding, type);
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

BlockAccesses::Block::Kind BlockAccesses::KindOf(const gpu::Binding& binding, Id type) const {
  if (binding.kind == gpu::Binding::Kind::kUniformBuffer) return Block::Kind::kUniforms;
  const auto& [op, array] = TypeOf(TypeOf(type).operands[1]);
  if (op != spv::OpTypeRuntimeArray) return Block::Kind::kWords;
  const bool plain = PartCount(array[1]) == 0 || TypeOf(array[1]).op == spv::OpTypeVector;
  return plain ? Block::Kind::kArray : Block::Kind::kWords;
}

void BlockAccesses::DeclareWords(const gpu::Binding& binding, Id type) {
  const Id block = row_.ArrayBlock(code_.uint_type(), 4);
  const auto qualify = [&](spv::Decoration decoration) {
    code_.Decorate({block, 0, decoration}, spv::OpMemberDecorate);
  };
  if (std::ranges::count(coherent_blocks_, type) > 0) qualify(spv::DecorationCoherent);
  if (!binding.written) qualify(spv::DecorationNonWritable);
  code_.DeclareVariable(binding.variable, spv::StorageClassStorageBuffer, block, binding.name);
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
  place.whole_quads = place.whole_quads && stride % 4 == 0;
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
    operands[2] = PointerTo(place);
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

Id BlockAccesses::Offset(const Place& place) {
  const Id word = code_.Constant(place.word);
  return place.more_words ? code_.Compute(spv::OpIAdd, {word, place.more_words}) : word;
}

Id BlockAccesses::PointerTo(const Place& place) {
  const Id index = row_.InStack(place.block.binding, Offset(place), 0);
  return code_.Compute(
      spv::OpAccessChain, {place.block.variable, code_.Constant(0), index},
      code_.Type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, code_.uint_type()}));
}

// The indices into uniforms are sound, or the sandbox has clamped them.
Id BlockAccesses::QuadAt(const Place& place) {
  const Id own = code_.Compute(spv::OpShiftRightLogical, {Offset(place), code_.Constant(2)});
  const Id start = row_.Word(Row::Start(place.block.binding), 2);
  return row_.LoadQuad(place.block.variable, code_.Compute(spv::OpIAdd, {start, own}));
}

Id BlockAccesses::Load(const Place& place, Id quad) {
  const std::uint32_t count = PartCount(place.type);
  const bool in_one_quad = count == 0 || TypeOf(place.type).op == spv::OpTypeVector;
  if (place.block.kind == Block::Kind::kUniforms && in_one_quad && !quad) quad = QuadAt(place);
  if (count == 0) {
    const Id word = LoadWord(place, quad);
    return place.type == code_.uint_type() ? word
                                           : code_.Compute(spv::OpBitcast, {word}, place.type);
  }
  std::vector<Id> parts(count);
  for (std::uint32_t i = 0; i < count; ++i) parts[i] = Load(Part(place, i), quad);
  return code_.Compute(spv::OpCompositeConstruct, parts, place.type);
}

// The engine's GLSL copies the push constants before it indexes them.
Id BlockAccesses::LoadWord(const Place& place, Id quad) {
  if (place.block.kind == Block::Kind::kConstants) return row_.Word(place.word);
  if (!quad) return code_.Compute(spv::OpLoad, {PointerTo(place)});
  if (place.whole_quads) return code_.Compute(spv::OpCompositeExtract, {quad, place.word % 4});
  const Id component = code_.Compute(spv::OpBitwiseAnd, {Offset(place), code_.Constant(3)});
  return code_.Compute(spv::OpVectorExtractDynamic, {quad, component});
}

void BlockAccesses::Store(const Place& place, Id value) {
  const std::uint32_t count = PartCount(place.type);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Place part = Part(place, i);
    Store(part, code_.Compute(spv::OpCompositeExtract, {value, i}, part.type));
  }
  if (count > 0) return;
  const Id word = place.type == code_.uint_type() ? value : code_.Compute(spv::OpBitcast, {value});
  code_.Add({spv::OpStore, {PointerTo(place), word}});
}

}  // namespace throng::stacking
