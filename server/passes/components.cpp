// The components primitive. Its rules are in shaders/engine/components.comp.

#include <algorithm>
#include <string>
#include <vector>

#include "server/manifest/grid_checks.h"
#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class Components : public Pass {
 public:
  explicit Components(const PassSource& source)
      : declared_(source.declared),
        grid_(source.grid()),
        sizes_(source.grid("sizes")),
        parents_name_("parents of " + grid_.name) {
    for (const char* stage : {"plant_trees", "join_trees", "gather_at_roots", "copy_from_roots"}) {
      stages_.push_back(source.Compile(
          "components.comp", {{"STAGE", stage}, {"JOINED", source.FunctionOf("joined")}}));
    }
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout[parents_name_] = sizes.Of(grid_);
  }

  void Record(const PassContext& context) const override {
    const Storage& state = context.state;
    const gpu::Image& labels = state.image(grid_.resource);
    const gpu::Resources images = {{"component_labels", labels},
                                   {"component_sizes", state.image(sizes_.resource)},
                                   {"component_parents", state.image(parents_name_)}};
    context.commands.Label("components, " + declared_.function());
    for (const gpu::Kernel& stage : stages_) {
      context.Dispatch(stage, stage.Cover(labels.shape().width, labels.shape().height), {}, images);
    }
  }

 private:
  const v1::Pass& declared_;
  const model::StateArray& grid_;
  const model::StateArray& sizes_;
  std::string parents_name_;
  std::vector<gpu::Kernel> stages_;
};

void CheckComponents(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  using model::Require;
  Require(!drawing, "a draw pass cannot label components");
  Require(!model::ValueOf(pass, "joined").empty() && !model::ValueOf(pass, "sizes").empty(),
          "components needs 'joined' and 'sizes'");
  const v1::Grid& labels = model::FlatGrid(manifest.model(), pass.over(), "components");
  const v1::Grid& sizes = GetNamed(manifest.model().grids(), model::ValueOf(pass, "sizes"), "grid");
  Require(labels.type() == v1::DATA_TYPE_UINT, "components must be over a grid of uint");
  Require(&sizes != &labels && sizes.type() == labels.type() && sizes.per() == labels.per() &&
              std::ranges::equal(sizes.size(), labels.size()),
          "'sizes' must name another grid with the same 'type', 'size' and 'per'");
}

}  // namespace

Primitive ComponentsPrimitive() {
  return {{.name = "components",
           .function = {"uint", "ivec2 texel, uint layer"},
           .keys = {{"joined", {"bool", "ivec2 a, ivec2 b, uint layer"}}, {"sizes"}},
           .check = CheckComponents},
          Make<Components>};
}

}  // namespace throng::engine
