#include "server/sandbox/spirv_rewriter.h"

#include <algorithm>
#include <span>

namespace throng::model {
namespace {

Instruction NameFor(Rewriter::Id id, const std::string& name) {
  Instruction instruction{spv::OpName, std::vector<std::uint32_t>(2 + name.size() / 4)};
  instruction.operands[0] = id;
  std::ranges::copy(name, reinterpret_cast<char*>(&instruction.operands[1]));
  return instruction;
}

// An entry point lists them after its name.
void ListGlobals(Instruction& entry_point, const std::map<Rewriter::Id, std::string>& variables) {
  std::vector<std::uint32_t>& operands = entry_point.operands;
  const std::size_t first = 3 + entry_point.text(2).size() / 4;
  for (const auto& [variable, name] : variables) {
    if (std::ranges::count(std::span(operands).subspan(first), variable) == 0) {
      operands.push_back(variable);
    }
  }
}

}  // namespace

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
  Finish();
  AddDeclarations();
}

void Rewriter::AddDeclarations() {
  auto& all = module_.instructions;
  std::erase_if(all, [&](const Instruction& it) {
    return (it.op == spv::OpVariable && variables_.contains(it.operands[1])) ||
           (it.op == spv::OpName && variables_.contains(it.operands[0]));
  });
  const auto first = [&](spv::Op op) { return std::ranges::find(all, op, &Instruction::op); };
  all.insert(first(spv::OpFunction), declarations_.begin(), declarations_.end());
  all.insert(first(spv::OpDecorate), decorations_.begin(), decorations_.end());
  for (const auto& [id, name] : variables_) all.insert(first(spv::OpName), NameFor(id, name));
  ListGlobals(*first(spv::OpEntryPoint), variables_);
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
  if (id == 0) declarations_.push_back({spv::OpConstant, {uint_, id = module_.NewId(), value}});
  return id;
}

Rewriter::Id Rewriter::Type(spv::Op op, const std::vector<Id>& operands) {
  for (const auto& [id, type] : module_.types) {
    if (type.op == op && std::ranges::equal(std::span(type.operands).subspan(1), operands))
      return id;
  }
  return NewType(op, operands);
}

Rewriter::Id Rewriter::NewType(spv::Op op, std::vector<Id> operands) {
  const Id id = module_.NewId();
  operands.insert(operands.begin(), id);
  module_.types.emplace(id, declarations_.emplace_back(Instruction{op, std::move(operands)}));
  return id;
}

void Rewriter::DeclareVariable(Id variable, spv::StorageClass storage, Id type,
                               const std::string& name) {
  const Id pointer = Type(spv::OpTypePointer, {storage, type});
  declarations_.push_back({spv::OpVariable, {pointer, variable, storage}});
  variables_[variable] = name;
}

void Rewriter::Decorate(std::vector<Id> operands, spv::Op op) {
  decorations_.push_back({op, std::move(operands)});
}

Rewriter::Id Rewriter::Named(const std::string& name) const {
  for (const auto& [id, known] : module_.names) {
    if (name.ends_with('(') ? known.starts_with(name) : known == name) return id;
  }
  return 0;
}

}  // namespace throng::model
