// A bake pass: fills one texture from a function of the texel.

#include <algorithm>
#include <cmath>

#include "server/base/names.h"
#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class Bake : public Pass {
 public:
  explicit Bake(const PassSource& source)
      : texture_(GetNamed(source.compiler.definition().manifest.textures(), source.declared.over(),
                          "texture")),
        resource_("texture_" + texture_.name()),
        kernel_(source.Compile("bake.comp", {{"TEXTURE", resource_}})) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const auto side = [&](int axis) {
      const double texels = std::ceil(sizes.parameters.Size(texture_.size(axis)));
      return static_cast<std::uint32_t>(std::clamp(texels, 1.0, double{1 << 24}));
    };
    layout[resource_] = {gpu::ImageShape{gpu::Format::kHalf4, side(0), side(1)},
                         sizes.parameters.Explain(texture_.size(0) + "*" + texture_.size(1))};
  }

  void Record(const PassContext& context) const override {
    const gpu::ImageShape& shape = context.picture.image(resource_).shape();
    context.commands.Label("bake");
    context.Dispatch(kernel_, kernel_.Cover(shape.width, shape.height));
  }

 private:
  const v1::Texture& texture_;
  std::string resource_;
  gpu::Kernel kernel_;
};

}  // namespace

std::unique_ptr<Pass> MakeBake(const PassSource& source) { return std::make_unique<Bake>(source); }

}  // namespace throng::engine
