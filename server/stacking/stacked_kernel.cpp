#include "server/stacking/stacked_kernel.h"

#include <algorithm>
#include <span>

#include "server/base/error.h"
#include "server/stacking/block_accesses.h"
#include "server/stacking/image_accesses.h"
#include "server/stacking/row.h"

namespace throng::stacking {
namespace {

class KernelStacker : public model::Rewriter {
 public:
  KernelStacker(model::Module& module, std::span<const gpu::Binding> bindings, bool texels)
      : Rewriter(module),
        bindings_(bindings),
        constants_(PushConstantsOf(module)),
        texels_(texels),
        row_(*this),
        images_(*this, row_, bindings),
        blocks_(*this, row_, bindings, constants_, texels) {}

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
    const Id variable = module().NewId();
    const PlainArray table(*this, variable, kRowTable, 4, texels_);
    table.Qualify(spv::DecorationNonWritable);
    table.Qualify(spv::DecorationRestrict);
    Decorate({variable, spv::DecorationDescriptorSet, 0});
    Decorate({variable, spv::DecorationBinding, last + 1});
    row_.AddEntryPoint(constants_, table, Row::Quads(bindings_.size()));
    auto& all = module().instructions;
    if (texels_) all.insert(all.begin(), {spv::OpCapability, {spv::CapabilityImageBuffer}});
  }

  std::span<const gpu::Binding> bindings_;
  Id constants_;
  bool texels_;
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
