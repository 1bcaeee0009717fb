// The components primitive. Its rules are in shaders/engine/union_find.glsl.

#include "server/passes/components.h"

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

class Components : public Pass {
 public:
  explicit Components(const PassSource& source)
      : declared_(source.declared),
        grid_(source.grid()),
        species_(source.compiler.definition().description().species_size()),
        parents_name_("parents of " + grid_.name()),
        labeller_([&](const std::string& stage) {
          return source.Compile("components.comp",
                                {{"STAGE", stage}, {"JOINED", declared_.joined()}});
        }) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout[parents_name_] = sizes.Grid(grid_, species_);
  }

  void Record(const PassContext& context) const override {
    const Storage& state = context.state;
    context.commands.Label("components, " + declared_.function());
    labeller_.Record(context, state.image("grid_" + grid_.name()),
                     state.image("grid_" + declared_.sizes()), state.image(parents_name_));
  }

 private:
  const v1::Pass& declared_;
  const v1::Grid& grid_;
  std::uint32_t species_;
  std::string parents_name_;
  ComponentLabeller labeller_;
};

}  // namespace

ComponentLabeller::ComponentLabeller(const std::function<gpu::Kernel(const std::string&)>& compile)
    : stages_{compile("plant_trees"), compile("join_trees"), compile("gather_at_roots"),
              compile("copy_from_roots")} {}

void ComponentLabeller::Record(const PassContext& context, const gpu::Image& labels,
                               const gpu::Image& sizes, const gpu::Image& parents) const {
  const gpu::Resources images = {
      {"component_labels", labels}, {"component_sizes", sizes}, {"component_parents", parents}};
  for (const gpu::Kernel& stage : stages_) {
    context.Dispatch(stage, stage.Cover(labels.shape().width, labels.shape().height), {}, images);
  }
}

std::unique_ptr<Pass> MakeComponents(const PassSource& source) {
  return std::make_unique<Components>(source);
}

}  // namespace throng::engine
