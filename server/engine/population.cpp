#include "server/engine/population.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"
#include "server/engine/prefix_sum.h"

namespace throng::engine {
namespace {

gpu::Kernel CompileStage(const model::Compiler& compiler, const std::string& stage) {
  return CompileEngineKernel(compiler, "population.comp", {{stage, "1"}});
}

std::uint32_t FateCount(const Setting& setting) { return 2 * setting.capacity() + 1; }

// The stride of an array of Agent, by the rules of std430.
std::uint64_t AgentBytes(const v1::Manifest& manifest) {
  std::uint64_t words = 0;
  std::uint64_t widest = 1;
  for (const v1::Field& field : model::StoredFields(manifest)) {
    const std::uint64_t alignment = model::StoredComponentCount(field.type());
    words = alignment * gpu::DivideUp(words, alignment) + model::ComponentCount(field.type());
    widest = std::max(widest, alignment);
  }
  return 4 * widest * gpu::DivideUp(words, widest);
}

class BreedingPass : public Pass {
 public:
  BreedingPass(const model::Compiler& compiler, std::unique_ptr<Pass> pass)
      : pass_(std::move(pass)),
        fields_(model::StoredFields(compiler.definition().manifest)),
        prefix_sum_(compiler),
        settle_(CompileStage(compiler, "SETTLE")),
        count_(CompileStage(compiler, "COUNT")) {}

  void Declare(const Setting& setting, Layout& layout) const override {
    pass_->Declare(setting, layout);
  }

  void Record(const Recording& recording) const override {
    recording.state.Clear("fates", recording.commands);
    pass_->Record(recording);
    recording.commands.Label("births and deaths");
    prefix_sum_.Record(recording, "fates", FateCount(recording.setting));
    recording.DispatchOverAgents(settle_);
    recording.Dispatch(count_, count_.Cover(1));
    for (const v1::Field& field : fields_) {
      recording.swappable->Swap("field_" + field.name(), "sorted_" + field.name());
    }
  }

 private:
  std::unique_ptr<Pass> pass_;
  std::vector<v1::Field> fields_;
  PrefixSum prefix_sum_;
  gpu::Kernel settle_;
  gpu::Kernel count_;
};

}  // namespace

Population::Population(const model::Compiler& compiler)
    : manifest_(compiler.definition().manifest), varies_(!manifest_.model().capacity().empty()) {
  if (!varies_) return;
  begin_ = CompileStage(compiler, "BEGIN");
  resume_ = CompileStage(compiler, "RESUME");
}

void Population::Declare(const Setting& setting, Layout& layout) const {
  if (!varies_) return;
  if (setting.agents() > setting.capacity()) {
    throw Invalid("agents = {} is more than the model's capacity of {}, which is '{}'",
                  setting.agents(), setting.capacity(), manifest_.model().capacity());
  }
  layout["fates"] =
      setting.Array(v1::DATA_TYPE_UINT, FateCount(setting), setting.ExplainCapacity());
  layout["nursery"] = {BufferShape{setting.capacity() * AgentBytes(manifest_)},
                       setting.ExplainCapacity()};
  layout["lineage"] = Saved({BufferShape{12}});
  layout["turnover"] = Saved({BufferShape{8}});
  PrefixSum::Declare(setting, FateCount(setting), layout);
}

void Population::Begin(const Recording& recording) const {
  if (varies_) recording.Dispatch(begin_, begin_.Cover(1));
}

void Population::Resume(const Recording& recording) const {
  if (varies_) recording.Dispatch(resume_, resume_.Cover(recording.setting.capacity()));
}

void Population::BeginStep(const Recording& recording) const {
  if (varies_) recording.state.Clear("turnover", recording.commands);
}

std::unique_ptr<Pass> WithBirths(const PassSource& source, std::unique_ptr<Pass> pass) {
  return std::make_unique<BreedingPass>(source.compiler, std::move(pass));
}

}  // namespace throng::engine
