#include "server/sandbox/spirv_vetting.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "server/base/error.h"

namespace throng::model {
namespace {

// Drivers inline every call, so a short source can make an enormous kernel.
constexpr double kMostInlinedInstructions = 200'000;
constexpr double kMostOwnBytes = 32 << 10;
constexpr double kMostSharedBytes = 32 << 10;
constexpr double kLargestGroup = 256;
constexpr std::uint32_t kLastBinding = 1023;
// lavapipe 22.3 corrupts its memory with more.
constexpr int kMostUniformBlocks = 3;

constexpr std::array kCapabilities = {spv::CapabilityShader, spv::CapabilityImageBuffer,
                                      spv::CapabilityImageQuery,
                                      spv::CapabilityStorageImageExtendedFormats};

[[noreturn]] void RefuseResource() {
  throw Invalid("it declares a resource of its own; declare state and parameters in model.toml");
}

class Vetter {
 public:
  explicit Vetter(const Module& module) : module_(module) {
    for (const Instruction& instruction : module.instructions) Note(instruction);
    if (own_bytes_ > kMostOwnBytes || shared_bytes_ > kMostSharedBytes) {
      throw Invalid(
          "its variables take {:.0f} bytes, and the limit is {}; make large arrays tables in "
          "model.toml",
          std::max(own_bytes_, shared_bytes_), kMostOwnBytes);
    }
    if (const double size = InlinedSize(entry_); size > kMostInlinedInstructions) {
      throw Invalid(
          "with its calls written out it has {:.3g} instructions, and the limit is {}; "
          "call large functions from one place, in a loop",
          size, kMostInlinedInstructions);
    }
  }

 private:
  struct Function {
    double size = 0;
    std::vector<std::uint32_t> callees;
  };

  void Note(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (op == spv::OpFunction) current_ = operands[1];
    if (op != spv::OpLine) ++functions_[current_].size;
    switch (op) {
      case spv::OpCapability:
        return CheckCapability(static_cast<spv::Capability>(operands[0]));
      case spv::OpEntryPoint:
        entry_ = operands[1];
        return;
      case spv::OpExecutionMode:
        if (operands[1] != spv::ExecutionModeLocalSize ||
            1.0 * operands[2] * operands[3] * operands[4] > kLargestGroup) {
          throw Invalid("it changes the size of the engine's workgroups");
        }
        return;
      case spv::OpDecorate:
        return NoteDecoration(operands);
      case spv::OpTypeImage:
        if ((operands[2] != spv::Dim2D && operands[2] != spv::DimBuffer) || operands[5] != 0 ||
            operands[6] != 2) {
          RefuseResource();
        }
        return;
      case spv::OpVariable:
        return NoteVariable(module_.types.at(operands[0]).operands[2], operands[2]);
      case spv::OpFunctionCall:
        return functions_[current_].callees.push_back(operands[2]);
      default:
        return;
    }
  }

  static void CheckCapability(spv::Capability capability) {
    if (std::ranges::count(kCapabilities, capability) > 0) return;
    if (capability == spv::CapabilityFloat64) {
      throw Invalid("it uses double precision, which not every device has; use float");
    }
    throw Invalid("it needs SPIR-V capability {}, which models cannot use",
                  static_cast<int>(capability));
  }

  void NoteDecoration(const std::vector<std::uint32_t>& operands) {
    const bool bad_set = operands[1] == spv::DecorationDescriptorSet && operands[2] != 0;
    const bool bad_binding = operands[1] == spv::DecorationBinding && operands[2] > kLastBinding;
    if (bad_set || bad_binding || operands[1] == spv::DecorationSpecId) RefuseResource();
  }

  void NoteVariable(std::uint32_t type, std::uint32_t storage) {
    const spv::Op kind = module_.types.at(type).op;
    if (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate) {
      own_bytes_ += Bytes(type);
    } else if (storage == spv::StorageClassWorkgroup) {
      shared_bytes_ += Bytes(type);
    } else if (storage != spv::StorageClassInput) {
      if (kind != spv::OpTypeStruct && kind != spv::OpTypeImage) RefuseResource();
      if (storage == spv::StorageClassUniform && ++uniform_blocks_ > kMostUniformBlocks) {
        RefuseResource();
      }
    }
  }

  double Bytes(std::uint32_t type) const {
    const auto& [op, operands] = module_.types.at(type);
    if (op == spv::OpTypeArray) return Bytes(operands[1]) * module_.constants.at(operands[2]);
    if (op == spv::OpTypeVector || op == spv::OpTypeMatrix) return Bytes(operands[1]) * operands[2];
    if (op != spv::OpTypeStruct) return 4;
    double sum = 0;
    for (const std::uint32_t member : std::span(operands).subspan(1)) sum += Bytes(member);
    return sum;
  }

  // GLSL has no recursion.
  double InlinedSize(std::uint32_t id) {
    Function& function = functions_.at(id);
    for (const std::uint32_t callee : std::exchange(function.callees, {})) {
      function.size += InlinedSize(callee);
    }
    return function.size;
  }

  const Module& module_;
  std::map<std::uint32_t, Function> functions_;
  std::uint32_t current_ = 0;
  std::uint32_t entry_ = 0;
  double own_bytes_ = 0;
  double shared_bytes_ = 0;
  int uniform_blocks_ = 0;
};

}  // namespace

void Vet(const Module& module) { const Vetter vetter(module); }

}  // namespace throng::model
