// The bloom primitive: gathers the light of a grid or of the canvas into a small image, and spreads
// it there with a Gaussian. The image shrinks as the radius grows, so a wide glow costs no more
// than a narrow one.

#include <algorithm>
#include <cmath>

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class Bloom : public Pass {
 public:
  explicit Bloom(const PassSource& source)
      : declared_(source.declared),
        grid_(declared_.over() == "pixels" ? nullptr : &source.grid()),
        gather_(source.Compile("bloom_gather.comp")),
        spread_(source.Compile("bloom_spread.comp")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const auto [width, height] = sizes.picture_size;
    Allocation need = grid_ ? sizes.Grid(*grid_)
                            : Allocation{gpu::ImageShape{.width = width, .height = height},
                                         sizes.ExplainPicture()};
    auto& shape = std::get<gpu::ImageShape>(need.shape);
    shape.padding = 0;
    shape.format = gpu::Format::kHalf4;
    shape.width = gpu::DivideUp(shape.width, Shrink(sizes));
    shape.height = gpu::DivideUp(shape.height, Shrink(sizes));
    layout["halo"] = layout["halo_across"] = need;
  }

  void Record(const PassContext& context) const override {
    const gpu::Image& halo = context.picture.image("halo");
    const gpu::Image& across = context.picture.image("halo_across");
    const gpu::Groups groups = gather_.Cover(halo.shape().width, halo.shape().height);
    const auto sigma = static_cast<float>(Radius(context.sizes) / Shrink(context.sizes));

    context.commands.Label("bloom");
    context.Dispatch(gather_, groups);
    context.Dispatch(spread_, groups, {1, 0, sigma}, {{"from", halo}, {"to", across}});
    context.Dispatch(spread_, groups, {0, 1, sigma}, {{"from", across}, {"to", halo}});
  }

 private:
  // The Gaussian's standard deviation, in texels of the source.
  double Radius(const SizeContext& sizes) const {
    const double unit = grid_ ? 1 : std::ranges::min(sizes.picture_size) / 100.0;
    return std::clamp(unit * sizes.parameters.Reach(declared_.radius()), 0.5, 256.0);
  }

  std::uint32_t Shrink(const SizeContext& sizes) const {
    return std::max(1, static_cast<int>(Radius(sizes) / 2));
  }

  const v1::Pass& declared_;
  // Null over pixels.
  const v1::Grid* grid_;
  gpu::Kernel gather_;
  gpu::Kernel spread_;
};

}  // namespace

std::unique_ptr<Pass> MakeBloom(const PassSource& source) {
  return std::make_unique<Bloom>(source);
}

}  // namespace throng::engine
