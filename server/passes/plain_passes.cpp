#include "server/passes/plain_passes.h"
#include "server/compiler/link_glsl.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace throng::engine {
namespace {

class PlainPass : public Pass {
 public:
  // Runs the kernel once for each of what the pass is over.
  using Dispatcher = std::function<void(const PassContext&, const gpu::Kernel&)>;

  PlainPass(std::string function, gpu::Kernel kernel, Dispatcher dispatch)
      : function_(std::move(function)),
        kernel_(std::move(kernel)),
        dispatch_(std::move(dispatch)) {}

  void Record(const PassContext& context) const override {
    context.commands.Label(function_);
    dispatch_(context, kernel_);
  }

 private:
  std::string function_;
  gpu::Kernel kernel_;
  Dispatcher dispatch_;
};

void OverAgents(const PassContext& context, const gpu::Kernel& kernel) {
  context.DispatchOverAgents(kernel, {context.first_new_slot});
}

void OverPixels(const PassContext& context, const gpu::Kernel& kernel) {
  const auto [width, height] = context.sizes.picture.canvas;
  context.Dispatch(kernel, kernel.Cover(width, height));
}

void Once(const PassContext& context, const gpu::Kernel& kernel) {
  context.Dispatch(kernel, kernel.Cover(1));
}

PlainPass::Dispatcher OverTexels(const model::StateArray& grid) {
  return [&grid](const PassContext& context, const gpu::Kernel& kernel) {
    const gpu::ImageShape& shape = context.state.image(grid.resource).shape();
    const std::uint64_t texels = std::uint64_t{shape.width} * shape.height * shape.layers;
    context.Dispatch(kernel,
                     grid.deep ? kernel.Cover(texels) : kernel.Cover(shape.width, shape.height));
  };
}

PlainPass::Dispatcher OverEntries(const model::StateArray& table) {
  return [&table](const PassContext& context, const gpu::Kernel& kernel) {
    const std::uint64_t words = context.state.buffer(table.resource).size() / 4;
    context.Dispatch(kernel, kernel.Cover(words / model::StoredComponentCount(table.type)));
  };
}

// It writes the links' values beside the old ones, which other links may still be reading.
class LinkPass : public Pass {
 public:
  explicit LinkPass(const PassSource& source)
      : function_(source.declared.function()),
        set_(source.compiler.schema().link_set(source.declared.over())),
        kernel_(source.Compile("links.comp", {{"LINK_", model::Marked(set_.type())},
                                              {"LINK_COUNT_", model::CountGlsl(set_)},
                                              {"LOAD_LINK_", set_.Own("load_link_")},
                                              {"STORE_LINK_", set_.Own("store_link_")}})) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    for (const model::StateArray& field : set_.values()) {
      layout[model::NextOf(field)] = sizes.Of(field);
    }
  }

  void Record(const PassContext& context) const override {
    context.commands.Label(function_);
    context.Dispatch(kernel_, kernel_.Cover(context.sizes.capacity(set_)));
    for (const model::StateArray& field : set_.values()) {
      context.mutable_state->Swap(field.resource, model::NextOf(field));
    }
  }

 private:
  std::string function_;
  const model::LinkSet& set_;
  gpu::Kernel kernel_;
};

// Over the pixels `within` a ball. The device finds them and sizes the dispatch, so a costly
// function runs only where it shows, even on a driver that takes both sides of every branch.
class RegionPass : public Pass {
 public:
  explicit RegionPass(const PassSource& source)
      : function_(source.declared.function()),
        shade_(source.Compile("region.comp")),
        find_(
            source.Compile("region.comp", {{"WITHIN", model::Marked(source.declared.within())}})) {}

  void Declare(const SizeContext&, Layout& layout) const override {
    // As in shaders/engine/region.comp.
    layout["region"] = {BufferShape{32}};
  }

  void Record(const PassContext& context) const override {
    context.commands.Label(function_);
    Once(context, find_);
    context.Dispatch(shade_, context.picture.buffer("region"));
  }

 private:
  std::string function_;
  gpu::Kernel shade_;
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
  const auto make = [&](const char* file, PlainPass::Dispatcher dispatch, Macros macros = {}) {
    return std::make_unique<PlainPass>(
        source.declared.function(), source.Compile(file, std::move(macros)), std::move(dispatch));
  };
  if (const model::StateArray* grid = FindNamed(schema.grids, over)) {
    return make(grid->deep ? "deep_texels.comp" : "texels.comp", OverTexels(*grid));
  }
  if (!source.declared.within().empty()) return Make<RegionPass>(source);
  if (FindNamed(schema.links, over)) return Make<LinkPass>(source);
  if (over == "pixels") return make("pixels.comp", OverPixels);
  if (FindNamed(schema.sets, over)) return make("agents.comp", OverAgents);
  if (const model::StateArray* table = FindNamed(schema.tables, over)) {
    return make("entries.comp", OverEntries(*table), {{"TABLE", model::Marked(table->name)}});
  }
  return make("entries.comp", Once);
}

std::unique_ptr<Pass> MakeBakePass(const PassSource& source) { return Make<BakePass>(source); }

}  // namespace throng::engine
