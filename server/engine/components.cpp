// The components primitive. Its rules are in shaders/engine/union_find.glsl.

#include "server/engine/components.h"

#include "server/engine/pass.h"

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

  void Declare(const Setting& setting, Layout& layout) const override {
    layout[parents_name_] = setting.Grid(grid_, species_);
  }

  void Record(const Recording& recording) const override {
    const Storage& state = recording.state;
    recording.commands.Label("components, " + declared_.function());
    labeller_.Record(recording, state.image("grid_" + grid_.name()),
                     state.image("grid_" + declared_.sizes()), state.image(parents_name_));
  }

 private:
  const v1::Pass& declared_;
  const v1::Grid& grid_;
  std::uint32_t species_;
  std::string parents_name_;
  Labeller labeller_;
};

}  // namespace

Labeller::Labeller(const std::function<gpu::Kernel(const std::string&)>& compile)
    : stages_{compile("plant_trees"), compile("join_trees"), compile("gather_at_roots"),
              compile("copy_from_roots")} {}

void Labeller::Record(const Recording& recording, const gpu::Image& labels, const gpu::Image& sizes,
                      const gpu::Image& parents) const {
  const gpu::Resources images = {
      {"component_labels", labels}, {"component_sizes", sizes}, {"component_parents", parents}};
  for (const gpu::Kernel& stage : stages_) {
    recording.Dispatch(stage, stage.Cover(labels.shape().width, labels.shape().height), {}, images);
  }
}

std::unique_ptr<Pass> MakeComponents(const PassSource& source) {
  return std::make_unique<Components>(source);
}

}  // namespace throng::engine
