// The bloom primitive: gathers the light of a grid or of the canvas into a small image, and spreads
// it there with a Gaussian. The image shrinks as the radius grows, so a wide glow costs no more
// than a narrow one.

#include <algorithm>

#include "server/manifest/grid_checks.h"
#include "server/passes/pass.h"

namespace throng::engine {
namespace {

constexpr std::string_view kKeptHalo = "kept_halo_";

class Bloom : public Pass {
 public:
  explicit Bloom(const PassSource& source)
      : declared_(source.declared),
        grid_(declared_.over() == "pixels" ? nullptr : &source.grid()),
        gather_(source.Compile("bloom_gather.comp")),
        spread_(source.Compile("bloom_spread.comp")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const auto [width, height] = sizes.picture.sketch;
    Allocation allocation = grid_ ? sizes.Of(*grid_)
                                  : Allocation{gpu::ImageShape{.width = width, .height = height},
                                               sizes.ExplainPicture()};
    auto& shape = std::get<gpu::ImageShape>(allocation.shape);
    shape.padding = 0;
    shape.format = gpu::Format::kHalf4;
    shape.width = gpu::DivideUp(shape.width, Shrink(sizes));
    shape.height = gpu::DivideUp(shape.height, Shrink(sizes));
    layout["halo"] = layout["halo_across"] = allocation;
    if (sizes.picture.part != PictureSizes::Part::kSketch) return;
    if (!grid_) layout[KeptName()] = allocation;
    // All bloom passes work at the size of the last.
    for (auto& [name, kept] : layout) {
      if (name.starts_with(kKeptHalo)) kept = allocation;
    }
  }

  void Record(const PassContext& context) const override {
    const gpu::Image& halo = context.picture.image("halo");
    const PictureSizes::Part part = grid_ ? PictureSizes::Part::kWhole : context.sizes.picture.part;
    if (part == PictureSizes::Part::kTile) {
      return context.commands.Copy(context.picture.image(KeptName()), halo);
    }
    const gpu::Image& across = context.picture.image("halo_across");
    const gpu::Groups groups = gather_.Cover(halo.shape().width, halo.shape().height);
    const auto sigma = static_cast<float>(Radius(context.sizes) / Shrink(context.sizes));

    context.commands.Label("bloom");
    context.Dispatch(gather_, groups);
    context.Dispatch(spread_, groups, {1, 0, sigma}, {{"from", halo}, {"to", across}});
    context.Dispatch(spread_, groups, {0, 1, sigma}, {{"from", across}, {"to", halo}});
    if (part == PictureSizes::Part::kSketch) {
      context.commands.Copy(halo, context.picture.image(KeptName()));
    }
  }

 private:
  // Of the image in which a sketch keeps this pass's halo for the tiles.
  std::string KeptName() const { return fmt::format("{}{}", kKeptHalo, fmt::ptr(this)); }

  // The Gaussian's standard deviation, in texels of the source.
  double Radius(const SizeContext& sizes) const {
    const double unit = grid_ ? 1 : std::ranges::min(sizes.picture.sketch) / 100.0;
    return std::clamp(unit * sizes.parameters.Reach(declared_.radius()), 0.5, 256.0);
  }

  std::uint32_t Shrink(const SizeContext& sizes) const {
    return std::max(1, static_cast<int>(Radius(sizes) / 2));
  }

  const v1::Pass& declared_;
  // Null over pixels.
  const model::StateArray* grid_;
  gpu::Kernel gather_;
  gpu::Kernel spread_;
};

void CheckBloom(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(drawing, "bloom is for draw passes, and blur for the others");
  model::Require(!pass.radius().empty(), "this primitive needs a 'radius'");
  if (pass.over() == "pixels") return;
  model::CheckDomain(manifest.model(), pass.over());
  model::FlatGrid(manifest.model(), pass.over(), "bloom");
}

}  // namespace

Primitive BloomPrimitive() {
  const auto anywhere = [](const v1::Manifest& manifest, const v1::Pass&) {
    return model::Uses(manifest, "bloom");
  };
  return {
      {.name = "bloom",
       .function = {"vec3", "{texel} value"},
       .check = CheckBloom,
       .resources =
           {{"halo", "calls halo_at(), which needs an earlier draw pass with primitive = \"bloom\"",
             anywhere}}},
      Make<Bloom>};
}

}  // namespace throng::engine
