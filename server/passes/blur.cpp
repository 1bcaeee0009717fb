// The blur primitive. Its equations are in shaders/engine/blur.comp and deep_blur.comp.

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

// Texels that one invocation slides over.
constexpr std::uint32_t kRun = 64;

// The texels of one invocation at radius 1. A GPU's lanes should read side by side. A device that
// stores grids row by row pays for each read, and a wider patch needs fewer.
struct BlurPatch {
  explicit BlurPatch(const gpu::Quirks& quirks)
      : columns(quirks.grid_padding > 0 ? 4 : 1), rows(8 / columns) {}

  std::uint32_t columns;
  std::uint32_t rows;
};

class Blur : public Pass {
 public:
  explicit Blur(const PassSource& source)
      : declared_(source.declared),
        grid_(source.grid()),
        spare_name_("spare_" + grid_.name),
        patch_(source.compiler.device().quirks),
        fused_(source.Compile("blur_3x3.comp", {{"PATCH_COLUMNS_", std::to_string(patch_.columns)},
                                                {"PATCH_ROWS_", std::to_string(patch_.rows)}})),
        along_x_(source.Compile("blur.comp", {{"ALONG_Y", "0"}, {"RUN", std::to_string(kRun)}})),
        along_y_(source.Compile("blur.comp", {{"ALONG_Y", "1"}, {"RUN", std::to_string(kRun)}})) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout[spare_name_] = sizes.Of(grid_);
  }

  void Record(const PassContext& context) const override {
    const auto radius = static_cast<int>(context.sizes.parameters.Reach(declared_.radius()));
    const gpu::Image& spare = context.state.image(spare_name_);
    const gpu::ImageShape& shape = spare.shape();
    if (radius == 1) {
      context.commands.Label("blur, " + declared_.function());
      context.Dispatch(fused_,
                       fused_.Cover(gpu::DivideUp(shape.width, patch_.columns),
                                    gpu::DivideUp(shape.height, patch_.rows)),
                       {}, {{"blur_next", spare}});
      context.mutable_state->Swap(grid_.resource, spare_name_);
      return;
    }
    const gpu::Resources extra = {{"blur_across", spare}};

    context.commands.Label("blur x");
    context.Dispatch(along_x_, along_x_.Cover(shape.height, gpu::DivideUp(shape.width, kRun)),
                     {radius}, extra);
    context.commands.Label("blur y, " + declared_.function());
    context.Dispatch(along_y_, along_y_.Cover(shape.width, gpu::DivideUp(shape.height, kRun)),
                     {radius}, extra);
  }

 private:
  const v1::Pass& declared_;
  const model::StateArray& grid_;
  std::string spare_name_;
  BlurPatch patch_;
  gpu::Kernel fused_;
  gpu::Kernel along_x_;
  gpu::Kernel along_y_;
};

class DeepBlur : public Pass {
 public:
  explicit DeepBlur(const PassSource& source)
      : declared_(source.declared),
        grid_(source.grid()),
        rods_name_("rods of " + grid_.name),
        slabs_name_("slabs of " + grid_.name),
        sum_(source.Compile("deep_blur.comp")),
        finish_(source.Compile("deep_blur.comp", {{"LAST_AXIS", "1"}})) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout[rods_name_] = layout[slabs_name_] = sizes.Of(grid_);
  }

  void Record(const PassContext& context) const override {
    const auto radius = static_cast<int>(context.sizes.parameters.Reach(declared_.radius()));
    const gpu::Image& grid = context.state.image(grid_.resource);
    const gpu::Image& rods = context.state.image(rods_name_);
    const gpu::Image& slabs = context.state.image(slabs_name_);
    const gpu::ImageShape& shape = grid.shape();
    const gpu::Groups groups = sum_.Cover(std::uint64_t{shape.width} * shape.height * shape.layers);
    context.commands.Label("blur x and y");
    context.Dispatch(sum_, groups, {radius, 0}, {{"blur_terms", grid}, {"blur_sums", rods}});
    context.Dispatch(sum_, groups, {radius, 1}, {{"blur_terms", rods}, {"blur_sums", slabs}});
    context.commands.Label("blur z, " + declared_.function());
    context.Dispatch(finish_, groups, {radius, 2}, {{"blur_terms", slabs}});
  }

 private:
  const v1::Pass& declared_;
  const model::StateArray& grid_;
  std::string rods_name_;
  std::string slabs_name_;
  gpu::Kernel sum_;
  gpu::Kernel finish_;
};

std::unique_ptr<Pass> MakeBlur(const PassSource& source) {
  return source.grid().deep ? Make<DeepBlur>(source) : Make<Blur>(source);
}

void CheckBlur(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  model::Require(!drawing, "bloom is for draw passes, and blur for the others");
  model::Require(!pass.radius().empty(), "this primitive needs a 'radius'");
  model::CheckDomain(manifest.model(), pass.over());
}

}  // namespace

Primitive BlurPrimitive() {
  return {{.name = "blur",
           .function = {"{texel}", "{place} texel, {texel} value, {texel} mean"},
           .check = CheckBlur},
          MakeBlur};
}

}  // namespace throng::engine
