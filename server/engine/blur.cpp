// The blur primitive. Its equations are in shaders/engine/blur.comp.

#include "server/engine/pass.h"

namespace throng::engine {
namespace {

// Texels that one invocation slides over.
constexpr std::uint32_t kRun = 32;

class Blur : public Pass {
 public:
  explicit Blur(const PassSource& source)
      : declared_(source.declared),
        grid_(source.grid()),
        across_name_("blur_across_" + grid_.name()),
        along_x_(source.Compile("blur.comp", {{"ALONG_Y", "0"}, {"RUN", std::to_string(kRun)}})),
        along_y_(source.Compile("blur.comp", {{"ALONG_Y", "1"}, {"RUN", std::to_string(kRun)}})) {}

  void Declare(const Setting& setting, Layout& layout) const override {
    layout[across_name_] = NeedOfGrid(grid_, setting.parameters, 1);
  }

  void Record(const Recording& recording) const override {
    const auto radius = static_cast<int>(recording.setting.parameters.Reach(declared_.radius()));
    const gpu::Image& across = recording.state.image(across_name_);
    const gpu::ImageShape& shape = across.shape();
    const gpu::Resources extra = {{"blur_across", across}};

    recording.commands.Label("blur x");
    recording.Dispatch(along_x_, along_x_.Cover(shape.height, gpu::DivideUp(shape.width, kRun)),
                       {radius}, extra);
    recording.commands.Label("blur y, " + declared_.function());
    recording.Dispatch(along_y_, along_y_.Cover(shape.width, gpu::DivideUp(shape.height, kRun)),
                       {radius}, extra);
  }

 private:
  const v1::Pass& declared_;
  const v1::Grid& grid_;
  std::string across_name_;
  gpu::Kernel along_x_;
  gpu::Kernel along_y_;
};

}  // namespace

std::unique_ptr<Pass> MakeBlur(const PassSource& source) { return std::make_unique<Blur>(source); }

}  // namespace throng::engine
