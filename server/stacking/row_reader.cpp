#include "server/stacking/row_reader.h"

#include <fmt/format.h>

#include "server/gpu/stack.h"
#include "server/stacking/row.h"

namespace throng::stacking {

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
  code_.DeclareVariable(constants, kPushed, BlockOf(code_, code_.uint_type()), "first_quad");
  const Id pointer = code_.Compute(spv::OpAccessChain, {constants, code_.Constant(0)},
                                   code_.Type(spv::OpTypePointer, {kPushed, code_.uint_type()}));
  return code_.Compute(spv::OpLoad, {pointer});
}

void RowReader::ReadRow(const PlainArray& table, Id first_quad) {
  std::map<std::uint32_t, Id> quads;
  for (const auto& [wanted, variable] : words_) {
    const auto [word, shift] = wanted;
    Id& quad = quads[word / 4];
    if (quad == 0) {
      quad = table.Load(code_.Compute(spv::OpIAdd, {first_quad, code_.Constant(word / 4)}));
    }
    const Id whole = code_.Compute(spv::OpCompositeExtract, {quad, word % 4});
    const Id shifted = code_.Compute(spv::OpShiftRightLogical, {whole, code_.Constant(shift)});
    code_.Add({spv::OpStore, {variable, shifted}});
  }
}

// void main() {
//   row = the table's from first_quad + gl_WorkGroupID.z * row_quads on;
//   old_main();
// }
void RowReader::AddEntryPoint(Id constants, const PlainArray& table, std::uint32_t row_quads) {
  model::Module& module = code_.module();
  const Id main = module.NewId();
  Id old_main = 0;
  for (auto& [op, operands] : module.instructions) {
    if (op == spv::OpEntryPoint) old_main = std::exchange(operands[1], main);
    if (op == spv::OpExecutionMode) operands[0] = main;
  }

  const Id nothing = code_.Type(spv::OpTypeVoid, {});
  code_.Add({spv::OpFunction, {nothing, main, 0, code_.Type(spv::OpTypeFunction, {nothing})}});
  code_.Add({spv::OpLabel, {module.NewId()}});
  const Id world = code_.Compute(spv::OpCompositeExtract, {WorkgroupId(), 2});
  const Id passed = code_.Compute(spv::OpIMul, {world, code_.Constant(row_quads)});
  ReadRow(table, code_.Compute(spv::OpIAdd, {FirstQuad(constants), passed}));
  code_.Call(old_main, {});
  code_.Add({spv::OpReturn});
  code_.Add({spv::OpFunctionEnd});
}

}  // namespace throng::stacking
