#include "server/model/guards.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <utility>

#include "server/model/place.h"

namespace throng::model {
namespace {

using Id = std::uint32_t;

class Guard {
 public:
  Guard(Module& module, const Files& files) : module_(module), files_(files) {
    for (const auto& [id, name] : module.names) {
      if (name.starts_with("check_index_(")) check_index_ = id;
      if (name == "checked_place_") checked_place_ = id;
    }
    for (const auto& [id, type] : module.types) {
      if (type.op == spv::OpTypeVoid) void_ = id;
      if (type.op == spv::OpTypeInt && type.operands[2] == 0) uint_ = id;
    }
  }

  void Rewrite() {
    for (Instruction& instruction : std::exchange(module_.instructions, {})) {
      if (Visit(instruction)) module_.instructions.push_back(std::move(instruction));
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

 private:
  // Returns whether to keep it. Without the source text, kernels that an edit left alone stay
  // equal.
  bool Visit(Instruction& instruction) {
    auto& [op, operands] = instruction;
    NoteVector(instruction);
    switch (op) {
      case spv::OpLine:
        place_ = Place{module_.names.at(operands[0]), static_cast<int>(operands[1])}.Pack(files_);
        return false;
      case spv::OpString:
      case spv::OpSource:
      case spv::OpSourceContinued:
      case spv::OpModuleProcessed:
        return false;
      case spv::OpExtInstImport:
        library_ = operands[0];
        break;
      case spv::OpFunctionCall:
        if (checking()) NotePlace();
        break;
      case spv::OpVectorExtractDynamic:
        operands[3] = Guarded(operands[3], vector_lengths_.at(operands[2]), /*robust=*/false);
        break;
      case spv::OpAccessChain:
        GuardIndices(operands);
        [[fallthrough]];
      case spv::OpVariable:
      case spv::OpFunctionParameter:
        pointer_types_[operands[1]] = operands[0];
        break;
      default:
        break;
    }
    return true;
  }

  // The operands are the result's type, the result, the base, and then the indices.
  void GuardIndices(std::vector<Id>& chain) {
    const std::vector<Id>& pointer = module_.types.at(pointer_types_.at(chain[2])).operands;
    const bool robust =
        pointer[1] == spv::StorageClassUniform || pointer[1] == spv::StorageClassStorageBuffer;
    Id type = pointer[2];
    for (std::size_t i = 3; i < chain.size(); ++i) {
      const auto& [kind, parts] = module_.types.at(type);
      type = parts[kind == spv::OpTypeStruct ? 1 + module_.constants.at(chain[i]) : 1];
      if (kind == spv::OpTypeRuntimeArray) {
        if (!checking()) continue;
        Check(chain[i], Compute(spv::OpArrayLength, {chain[2], module_.constants.at(chain[3])}));
      } else if (!module_.constants.contains(chain[i])) {
        const Id length = kind == spv::OpTypeArray ? module_.constants.at(parts[2]) : parts[2];
        chain[i] = Guarded(chain[i], length, robust);
      }
    }
  }

  // The index to use in place of this one.
  Id Guarded(Id index, std::uint32_t length, bool robust) {
    if (checking()) Check(index, Constant(length));
    if (robust) return index;
    return Compute(spv::OpExtInst, {library_, GLSLstd450UMin, index, Constant(length - 1)});
  }

  // An instruction that makes a value starts with the value's type and id.
  void NoteVector(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (op < spv::OpConstantTrue && op != spv::OpExtInst && op != spv::OpUndef) return;
    const auto type = operands.size() < 2 ? module_.types.end() : module_.types.find(operands[0]);
    if (type != module_.types.end() && type->second.op == spv::OpTypeVector) {
      vector_lengths_[operands[1]] = type->second.operands[2];
    }
  }

  bool checking() const { return check_index_ != 0 && place_ != 0; }

  void NotePlace() {
    module_.instructions.push_back({spv::OpStore, {checked_place_, Constant(place_)}});
  }

  void Check(Id index, Id length) {
    NotePlace();
    // Unlike a bitcast, this takes an int and a uint alike.
    const Id bits = Compute(spv::OpBitwiseOr, {index, index});
    module_.instructions.push_back(
        {spv::OpFunctionCall, {void_, module_.NewId(), check_index_, bits, length}});
  }

  Id Compute(spv::Op op, std::vector<Id> operands) {
    const Id result = module_.NewId();
    operands.insert(operands.begin(), {uint_, result});
    module_.instructions.push_back({op, std::move(operands)});
    return result;
  }

  Id Constant(std::uint32_t value) {
    Id& id = constants_[value];
    if (id == 0) id = module_.NewId();
    return id;
  }

  Module& module_;
  const Files& files_;
  Id check_index_ = 0;
  Id checked_place_ = 0;
  Id library_ = 0;
  Id void_ = 0;
  Id uint_ = 0;
  // 0 outside the model's files.
  std::uint32_t place_ = 0;
  std::map<Id, Id> pointer_types_;
  std::map<Id, std::uint32_t> vector_lengths_;
  std::map<std::uint32_t, Id> constants_;
};

}  // namespace

void AddGuards(Module& module, const Files& model_files) { Guard(module, model_files).Rewrite(); }

}  // namespace throng::model
