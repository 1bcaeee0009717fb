#include "server/gpu/reflection.h"

#include <spirv/unified1/spirv.hpp>

namespace throng::gpu {
namespace {

// What the module says about one id.
struct Facts {
  std::string name;
  std::uint32_t binding = 0;
  bool used = false;
  // A variable's pointer type, or a pointer's target type.
  std::uint32_t type = 0;
  // Known for image types, and for variables that are buffers.
  Binding::Kind kind = Binding::Kind::kStorageBuffer;
  bool is_image = false;
  // For a variable with a binding, and for pointers and images that lead to one: that variable.
  std::uint32_t root = 0;
  bool written = false;
};

Binding::Kind ImageKind(std::span<const std::uint32_t> operands) {
  if (operands[2] == spv::DimBuffer) return Binding::Kind::kTexelBuffer;
  return operands[6] == 1 ? Binding::Kind::kSampledImage : Binding::Kind::kStorageImage;
}

void Note(spv::Op op, std::span<const std::uint32_t> operands, std::vector<Facts>& ids,
          Interface& interface) {
  switch (op) {
    case spv::OpExecutionMode:
      if (operands[1] == spv::ExecutionModeLocalSize) {
        interface.group_size = {operands[2], operands[3], operands[4]};
      }
      break;
    case spv::OpName:
      ids[operands[0]].name = reinterpret_cast<const char*>(&operands[1]);
      break;
    case spv::OpDecorate:
      if (operands[1] == spv::DecorationBinding) {
        ids[operands[0]].root = operands[0];
        ids[operands[0]].binding = operands[2];
      }
      break;
    case spv::OpTypeImage:
      ids[operands[0]].is_image = true;
      ids[operands[0]].kind = ImageKind(operands);
      break;
    case spv::OpTypePointer:
      ids[operands[0]].type = operands[2];
      break;
    case spv::OpVariable:
      ids[operands[1]].type = operands[0];
      if (operands[2] == spv::StorageClassUniform) {
        ids[operands[1]].kind = Binding::Kind::kUniformBuffer;
      }
      break;
    case spv::OpLoad:
    case spv::OpAccessChain:
    case spv::OpImageTexelPointer:
    case spv::OpArrayLength:
      ids[operands[2]].used = true;
      break;
    case spv::OpFunctionCall:
      for (const std::uint32_t argument : operands.subspan(3)) ids[argument].used = true;
      break;
    default:
      break;
  }
}

// For an instruction within a function. Whatever is not known to only read is taken to write.
void NoteWrites(spv::Op op, std::span<const std::uint32_t> operands, std::vector<Facts>& ids) {
  switch (op) {
    case spv::OpLoad:
      if (!ids[operands[0]].is_image) break;
      [[fallthrough]];
    case spv::OpAccessChain:
    case spv::OpImageTexelPointer:
      ids[operands[1]].root = ids[operands[2]].root;
      break;
    case spv::OpArrayLength:
    case spv::OpImageFetch:
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod:
    case spv::OpImageRead:
    // The plain numbers of these three would pass for ids.
    case spv::OpCompositeExtract:
    case spv::OpLine:
    case spv::OpVectorShuffle:
      break;
    default:
      for (const std::uint32_t operand : operands.subspan(op == spv::OpExtInst ? 4 : 0)) {
        if (operand < ids.size()) ids[ids[operand].root].written = true;
      }
  }
}

}  // namespace

Interface Reflect(std::span<const std::uint32_t> spirv) {
  constexpr std::size_t kIdBoundWord = 3;
  constexpr std::size_t kHeaderWords = 5;
  Interface interface;
  std::vector<Facts> ids(spirv[kIdBoundWord]);
  bool in_functions = false;
  for (auto rest = spirv.subspan(kHeaderWords); !rest.empty();) {
    const std::uint32_t words = rest[0] >> spv::WordCountShift;
    const auto op = static_cast<spv::Op>(rest[0] & spv::OpCodeMask);
    in_functions = in_functions || op == spv::OpFunction;
    Note(op, rest.subspan(1, words - 1), ids, interface);
    if (in_functions) NoteWrites(op, rest.subspan(1, words - 1), ids);
    rest = rest.subspan(words);
  }
  for (std::uint32_t id = 1; id < ids.size(); ++id) {
    const Facts& variable = ids[id];
    if (variable.root != id || !variable.used) continue;
    const Facts& target = ids[ids[variable.type].type];
    interface.bindings.push_back({.name = variable.name.empty() ? target.name : variable.name,
                                  .index = variable.binding,
                                  .kind = target.is_image ? target.kind : variable.kind,
                                  .written = variable.written,
                                  .variable = id});
  }
  return interface;
}

}  // namespace throng::gpu
