// A pass over the pixels `within` a ball. The device finds them and sizes the dispatch, so a costly
// function runs only where it shows, even on a driver that takes both sides of every branch.

#include "server/passes/pass.h"

namespace throng::engine {
namespace {

// As in shaders/engine/region.comp.
constexpr std::uint64_t kRegionBytes = 24;

class RegionPass : public Pass {
 public:
  explicit RegionPass(const PassSource& source)
      : name_(source.declared.function()),
        find_(source.Compile("region.comp", {{"WITHIN", source.declared.within()}})),
        fill_(source.Compile("region.comp")) {}

  void Declare(const SizeContext&, Layout& layout) const override {
    layout["region"] = {BufferShape{kRegionBytes}};
  }

  void Record(const PassContext& context) const override {
    context.commands.Label(name_);
    context.Dispatch(find_, find_.Cover(1));
    context.Dispatch(fill_, context.picture.buffer("region"));
  }

 private:
  std::string name_;
  gpu::Kernel find_;
  gpu::Kernel fill_;
};

}  // namespace

std::unique_ptr<Pass> MakeRegion(const PassSource& source) {
  return std::make_unique<RegionPass>(source);
}

}  // namespace throng::engine
