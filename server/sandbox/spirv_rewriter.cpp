#include "server/sandbox/spirv_rewriter.h"

#include <algorithm>

namespace throng::model {

Rewriter::Rewriter(Module& module) : module_(module) {
  for (const auto& [id, type] : module.types) {
    if (type.op == spv::OpTypeVoid) void_ = id;
    if (type.op == spv::OpTypeInt && type.operands[2] == 0) uint_ = id;
  }
}

void Rewriter::Rewrite() {
  for (Instruction& instruction : std::exchange(module_.instructions, {})) {
    if (Visit(instruction)) Add(std::move(instruction));
  }
  std::vector<Instruction> declarations;
  declarations.reserve(constants_.size());
  for (const auto& [value, id] : constants_) {
    declarations.push_back({spv::OpConstant, {uint_, id, value}});
  }
  auto& all = module_.instructions;
  all.insert(std::ranges::find(all, spv::OpFunction, &Instruction::op), declarations.begin(),
             declarations.end());
}

Rewriter::Id Rewriter::Compute(spv::Op op, std::vector<Id> operands, Id type) {
  const Id result = module_.NewId();
  operands.insert(operands.begin(), {type == 0 ? uint_ : type, result});
  Add({op, std::move(operands)});
  return result;
}

void Rewriter::Call(Id procedure, std::vector<Id> arguments) {
  arguments.insert(arguments.begin(), procedure);
  Compute(spv::OpFunctionCall, std::move(arguments), void_);
}

Rewriter::Id Rewriter::Constant(std::uint32_t value) {
  Id& id = constants_[value];
  if (id == 0) id = module_.NewId();
  return id;
}

Rewriter::Id Rewriter::Named(const std::string& name) const {
  for (const auto& [id, known] : module_.names) {
    if (name.ends_with('(') ? known.starts_with(name) : known == name) return id;
  }
  return 0;
}

}  // namespace throng::model
