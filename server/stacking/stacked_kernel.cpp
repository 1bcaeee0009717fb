#include "server/stacking/stacked_kernel.h"

#include <algorithm>
#include <span>

#include "server/base/error.h"
#include "server/stacking/block_accesses.h"
#include "server/stacking/image_accesses.h"

namespace throng::stacking {
namespace {

class KernelStacker : public model::Rewriter {
 public:
  KernelStacker(model::Module& module, std::span<const gpu::Binding> bindings, bool texels)
      : Rewriter(module),
        bindings_(bindings),
        constants_(PushConstantsOf(module)),
        row_(*this, texels),
        images_(*this, row_, bindings),
        blocks_(*this, row_, bindings, constants_) {}

 private:
  static Id PushConstantsOf(const model::Module& module) {
    for (const auto& [op, operands] : module.instructions) {
      if (op == spv::OpVariable && operands[2] == spv::StorageClassPushConstant) return operands[1];
    }
    throw Invalid("it has no push constants");
  }

  bool Visit(model::Instruction& instruction) override {
    if (instruction.op == spv::OpFunctionCall &&
        std::ranges::any_of(std::span(instruction.operands).subspan(3),
                            [&](Id argument) { return images_.Has(argument); })) {
      throw Invalid("it passes an image to a function");
    }
    images_.Visit(instruction);
    return blocks_.Visit(instruction);
  }

  void Finish() override {
    std::uint32_t last = 0;
    for (const gpu::Binding& binding : bindings_) last = std::max(last, binding.index);
    row_.AddEntryPoint(constants_, bindings_.size(), last + 1);
  }

  std::span<const gpu::Binding> bindings_;
  Id constants_;
  RowReader row_;
  ImageAccesses images_;
  BlockAccesses blocks_;
};

}  // namespace

gpu::Kernel StackedKernel(const gpu::Device& device, const gpu::Kernel& kernel) {
  return kernel.Stacked(device, [&] {
    model::Module module(kernel.spirv());
    KernelStacker(module, kernel.bindings(), device.info().quirks.slow_storage_buffers).Rewrite();
    return module.Words();
  });
}

}  // namespace throng::stacking
