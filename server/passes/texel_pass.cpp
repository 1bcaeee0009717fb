// A plain pass over the texels of a grid.

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class TexelPass : public Pass {
 public:
  explicit TexelPass(const PassSource& source)
      : declared_(source.declared), kernel_(source.Compile("texels.comp")) {}

  void Record(const PassContext& context) const override {
    const gpu::ImageShape& shape = context.state.image("grid_" + declared_.over()).shape();
    context.commands.Label(declared_.function());
    context.Dispatch(kernel_, kernel_.Cover(shape.width, shape.height));
  }

 private:
  const v1::Pass& declared_;
  gpu::Kernel kernel_;
};

}  // namespace

std::unique_ptr<Pass> MakeTexelPass(const PassSource& source) {
  return std::make_unique<TexelPass>(source);
}

}  // namespace throng::engine
