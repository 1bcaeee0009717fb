#include "server/sandbox/index_guards.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <map>

#include "server/manifest/source_line.h"
#include "server/sandbox/spirv_rewriter.h"

namespace throng::model {
namespace {

class Guard : public Rewriter {
 public:
  Guard(Module& module, const Files& files)
      : Rewriter(module),
        files_(files),
        check_index_(Named("check_index_(")),
        checked_place_(Named("checked_place_")) {}

 private:
  // Without the source text, kernels that an edit left alone stay equal.
  bool Visit(Instruction& instruction) override {
    auto& [op, operands] = instruction;
    NoteVector(instruction);
    switch (op) {
      case spv::OpLine:
        place_ =
            SourceLine{module().names.at(operands[0]), static_cast<int>(operands[1])}.Pack(files_);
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
        operands[3] = Guarded(operands[3], vector_lengths_.at(operands[2]));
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
    const std::vector<Id>& pointer = module().types.at(pointer_types_.at(chain[2])).operands;
    Id type = pointer[2];
    for (std::size_t i = 3; i < chain.size(); ++i) {
      const auto& [kind, parts] = module().types.at(type);
      type = parts[kind == spv::OpTypeStruct ? 1 + module().constants.at(chain[i]) : 1];
      if (kind == spv::OpTypeRuntimeArray) {
        if (!checking()) continue;
        Check(chain[i], Compute(spv::OpArrayLength, {chain[2], module().constants.at(chain[3])}));
      } else if (!module().constants.contains(chain[i])) {
        const Id length = kind == spv::OpTypeArray ? module().constants.at(parts[2]) : parts[2];
        chain[i] = Guarded(chain[i], length);
      }
    }
  }

  // The index to use in place of this one.
  Id Guarded(Id index, std::uint32_t length) {
    if (checking()) Check(index, Constant(length));
    return Compute(spv::OpExtInst, {library_, GLSLstd450UMin, index, Constant(length - 1)});
  }

  // An instruction that makes a value starts with the value's type and id.
  void NoteVector(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (op < spv::OpConstantTrue && op != spv::OpExtInst && op != spv::OpUndef) return;
    const auto type = operands.size() < 2 ? module().types.end() : module().types.find(operands[0]);
    if (type != module().types.end() && type->second.op == spv::OpTypeVector) {
      vector_lengths_[operands[1]] = type->second.operands[2];
    }
  }

  bool checking() const { return check_index_ != 0 && place_ != 0; }

  void NotePlace() { Add({spv::OpStore, {checked_place_, Constant(place_)}}); }

  void Check(Id index, Id length) {
    NotePlace();
    Call(check_index_, {AsUint(index), length});
  }

  const Files& files_;
  Id check_index_;
  Id checked_place_;
  Id library_ = 0;
  // 0 outside the model's files.
  std::uint32_t place_ = 0;
  std::map<Id, Id> pointer_types_;
  std::map<Id, std::uint32_t> vector_lengths_;
};

}  // namespace

void AddGuards(Module& module, const Files& model_files) { Guard(module, model_files).Rewrite(); }

}  // namespace throng::model
