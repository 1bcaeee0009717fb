#include "server/stacking/row_reader.h"

#include <fmt/format.h>

#include "server/gpu/stack.h"
#include "server/stacking/row.h"

namespace throng::stacking {

using model::Instruction;

Id RowReader::Word(std::uint32_t word, std::uint32_t shift) {
  Id& variable = words_[{word, shift}];
  if (variable == 0) {
    variable = code_.module().NewId();
    code_.DeclareVariable(variable, spv::StorageClassPrivate, code_.uint_type(),
                          fmt::format("row_{}_{}", word, shift));
  }
  return code_.Compute(spv::OpLoad, {variable});
}

Id RowReader::InStack(std::size_t binding, Id index, std::uint32_t shift) {
  const Id inside = code_.Compute(spv::OpULessThan, {index, Word(Row::Length(binding), shift)},
                                  code_.Type(spv::OpTypeBool, {}));
  const Id moved = code_.Compute(spv::OpIAdd, {index, Word(Row::Start(binding), shift)});
  return code_.Compute(spv::OpSelect,
                       {inside, moved, code_.Constant(gpu::Stack::kMostBytes / 4 >> shift)});
}

Id RowReader::texels_type() {
  constexpr Id kNoSampler = 2;
  return code_.Type(spv::OpTypeImage, {code_.uint_type(), spv::DimBuffer, 0, 0, 0, kNoSampler,
                                       spv::ImageFormatRgba32ui});
}

Id RowReader::ArrayBlock(Id element, std::uint32_t stride) {
  const Id array = code_.NewType(spv::OpTypeRuntimeArray, {element});
  const Id block = code_.NewType(spv::OpTypeStruct, {array});
  code_.Decorate({array, spv::DecorationArrayStride, stride});
  code_.Decorate({block, spv::DecorationBlock});
  code_.Decorate({block, 0, spv::DecorationOffset, 0}, spv::OpMemberDecorate);
  return block;
}

void RowReader::DeclareQuads(Id variable, const std::string& name) {
  if (texels_) {
    code_.DeclareVariable(variable, spv::StorageClassUniformConstant, texels_type(), name);
  } else {
    code_.DeclareVariable(variable, spv::StorageClassStorageBuffer, ArrayBlock(quad_type(), 16),
                          name);
  }
  // So that a compiler may treat what it reads as it would a uniform.
  code_.Decorate({variable, spv::DecorationNonWritable});
  code_.Decorate({variable, spv::DecorationRestrict});
}

Id RowReader::LoadQuad(Id variable, Id index) {
  if (texels_) {
    const Id image = code_.Compute(spv::OpLoad, {variable}, texels_type());
    return code_.Compute(spv::OpImageRead, {image, index}, quad_type());
  }
  const Id pointer =
      code_.Compute(spv::OpAccessChain, {variable, code_.Constant(0), index},
                    code_.Type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, quad_type()}));
  return code_.Compute(spv::OpLoad, {pointer}, quad_type());
}

Id RowReader::WorkgroupId() {
  const Id type = code_.Type(spv::OpTypeVector, {code_.uint_type(), 3});
  const std::string name = "gl_WorkGroupID";
  Id variable = code_.Named(name);
  if (variable == 0) {
    variable = code_.module().NewId();
    code_.DeclareVariable(variable, spv::StorageClassInput, type, name);
    code_.Decorate({variable, spv::DecorationBuiltIn, spv::BuiltInWorkgroupId});
  }
  return code_.Compute(spv::OpLoad, {variable}, type);
}

Id RowReader::FirstQuad(Id constants) {
  constexpr auto kPushed = spv::StorageClassPushConstant;
  const Id block = code_.NewType(spv::OpTypeStruct, {code_.uint_type()});
  code_.Decorate({block, spv::DecorationBlock});
  code_.Decorate({block, 0, spv::DecorationOffset, 0}, spv::OpMemberDecorate);
  code_.DeclareVariable(constants, kPushed, block, "first_quad");
  const Id pointer = code_.Compute(spv::OpAccessChain, {constants, code_.Constant(0)},
                                   code_.Type(spv::OpTypePointer, {kPushed, code_.uint_type()}));
  return code_.Compute(spv::OpLoad, {pointer});
}

void RowReader::ReadRow(Id table, Id first_quad) {
  std::map<std::uint32_t, Id> quads;
  for (const auto& [wanted, variable] : words_) {
    const auto [word, shift] = wanted;
    Id& quad = quads[word / 4];
    if (quad == 0) {
      quad = LoadQuad(table, code_.Compute(spv::OpIAdd, {first_quad, code_.Constant(word / 4)}));
    }
    const Id whole = code_.Compute(spv::OpCompositeExtract, {quad, word % 4});
    const Id shifted = code_.Compute(spv::OpShiftRightLogical, {whole, code_.Constant(shift)});
    code_.Add({spv::OpStore, {variable, shifted}});
  }
}

// void main() {
//   row = the table's from first_quad + gl_WorkGroupID.z * quads on;
//   old_main();
// }
void RowReader::AddEntryPoint(Id constants, std::size_t bindings, std::uint32_t free_binding) {
  model::Module& module = code_.module();
  const Id main = module.NewId();
  Id old_main = 0;
  for (auto& [op, operands] : module.instructions) {
    if (op == spv::OpEntryPoint) old_main = std::exchange(operands[1], main);
    if (op == spv::OpExecutionMode) operands[0] = main;
  }
  const Instruction texel_buffers{spv::OpCapability, {spv::CapabilityImageBuffer}};
  if (texels_) module.instructions.insert(module.instructions.begin(), texel_buffers);
  const Id table = module.NewId();
  DeclareQuads(table, kRowTable);
  code_.Decorate({table, spv::DecorationDescriptorSet, 0});
  code_.Decorate({table, spv::DecorationBinding, free_binding});

  const Id nothing = code_.Type(spv::OpTypeVoid, {});
  code_.Add({spv::OpFunction, {nothing, main, 0, code_.Type(spv::OpTypeFunction, {nothing})}});
  code_.Add({spv::OpLabel, {module.NewId()}});
  const Id world = code_.Compute(spv::OpCompositeExtract, {WorkgroupId(), 2});
  const Id passed = code_.Compute(spv::OpIMul, {world, code_.Constant(Row::Quads(bindings))});
  ReadRow(table, code_.Compute(spv::OpIAdd, {FirstQuad(constants), passed}));
  code_.Call(old_main, {});
  code_.Add({spv::OpReturn});
  code_.Add({spv::OpFunctionEnd});
}

}  // namespace throng::stacking
