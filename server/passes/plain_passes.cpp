#include "server/passes/plain_passes.h"

#include <algorithm>
#include <cmath>

namespace throng::engine {
namespace {

class OneKernelPass : public Pass {
 public:
  OneKernelPass(const PassSource& source, const std::string& file, Macros macros = {})
      : function_(source.declared.function()), kernel_(source.Compile(file, std::move(macros))) {}

  void Record(const PassContext& context) const final {
    context.commands.Label(function_);
    Dispatch(context, kernel_);
  }

  bool breeds() const final { return kernel_.Uses("fates"); }

 private:
  virtual void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const = 0;

  std::string function_;
  gpu::Kernel kernel_;
};

class AgentPass : public OneKernelPass {
 public:
  explicit AgentPass(const PassSource& source) : OneKernelPass(source, "agents.comp") {}

 private:
  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const override {
    context.DispatchOverAgents(kernel, {context.first_new_slot.value_or(0)});
  }
};

class TexelPass : public OneKernelPass {
 public:
  explicit TexelPass(const PassSource& source)
      : OneKernelPass(source, "texels.comp"), grid_(source.grid()) {}

 private:
  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const override {
    const gpu::ImageShape& shape = context.state.image(grid_.resource).shape();
    context.Dispatch(kernel, kernel.Cover(shape.width, shape.height));
  }

  const model::StateArray& grid_;
};

// Over the entries of a table, or without one just once.
class EntryPass : public OneKernelPass {
 public:
  EntryPass(const PassSource& source, const model::StateArray* table)
      : OneKernelPass(source, "entries.comp", table ? Macros{{"TABLE", table->name}} : Macros{}),
        table_(table) {}

 private:
  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const override {
    if (!table_) return context.Dispatch(kernel, kernel.Cover(1));
    const std::uint64_t words = context.state.buffer(table_->resource).size() / 4;
    context.Dispatch(kernel, kernel.Cover(words / model::StoredComponentCount(table_->type)));
  }

  const model::StateArray* table_;
};

class PixelPass : public OneKernelPass {
 public:
  explicit PixelPass(const PassSource& source) : OneKernelPass(source, "pixels.comp") {}

 private:
  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const override {
    const auto [width, height] = context.sizes.picture_size;
    context.Dispatch(kernel, kernel.Cover(width, height));
  }
};

// Over the pixels `within` a ball. The device finds them and sizes the dispatch, so a costly
// function runs only where it shows, even on a driver that takes both sides of every branch.
class RegionPass : public OneKernelPass {
 public:
  explicit RegionPass(const PassSource& source)
      : OneKernelPass(source, "region.comp"),
        find_(source.Compile("region.comp", {{"WITHIN", source.declared.within()}})) {}

  void Declare(const SizeContext&, Layout& layout) const override {
    // As in shaders/engine/region.comp.
    layout["region"] = {BufferShape{24}};
  }

 private:
  void Dispatch(const PassContext& context, const gpu::Kernel& kernel) const override {
    context.Dispatch(find_, find_.Cover(1));
    context.Dispatch(kernel, context.picture.buffer("region"));
  }

  gpu::Kernel find_;
};

// Fills one texture from a function of the texel.
class BakePass : public Pass {
 public:
  explicit BakePass(const PassSource& source)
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

std::unique_ptr<Pass> MakePlainPass(const PassSource& source) {
  const model::StateSchema& schema = source.compiler.schema();
  const std::string& over = source.declared.over();
  if (FindNamed(schema.grids, over)) return Make<TexelPass>(source);
  if (!source.declared.within().empty()) return Make<RegionPass>(source);
  if (over == "pixels") return Make<PixelPass>(source);
  if (FindNamed(schema.sets, over)) return Make<AgentPass>(source);
  return std::make_unique<EntryPass>(source, FindNamed(schema.tables, over));
}

std::unique_ptr<Pass> MakeBakePass(const PassSource& source) { return Make<BakePass>(source); }

}  // namespace throng::engine
