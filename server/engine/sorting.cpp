// The primitives that sort agents by cell: sort and neighbours. See shaders/engine/sort.comp.

#include <algorithm>

#include "server/engine/pass.h"
#include "server/engine/prefix_sum.h"

namespace throng::engine {
namespace {

gpu::Kernel CompileStage(const PassSource& source, const std::string& stage) {
  return CompileEngineKernel(source.compiler, "sort.comp", {{stage, "1"}});
}

void DeclareWords(const Setting& setting, const std::string& name, std::uint64_t length,
                  Layout& layout) {
  layout[name] = setting.Array(v1::DATA_TYPE_UINT, length, setting.ExplainCapacity());
}

// The stage that both primitives start with.
class CellPass : public Pass {
 public:
  explicit CellPass(const PassSource& source)
      : declared_(source.declared),
        prefix_sum_(source.compiler),
        count_cells_(CompileStage(source, "COUNT_CELLS")) {}

  void Declare(const Setting& setting, Layout& layout) const override {
    const std::uint32_t cells = MostCells(setting.capacity());
    DeclareWords(setting, "cell_starts", cells + 1, layout);
    DeclareWords(setting, "sort_arrivals", setting.capacity(), layout);
    PrefixSum::Declare(setting, std::max(cells, setting.capacity()) + 1, layout);
  }

 protected:
  // Fills cell_starts, and returns the recording with the grid in it.
  Recording CountCells(Recording recording, std::uint32_t crowd_limit) const {
    const Setting& setting = recording.setting;
    recording.constants.cells =
        CellsFor(setting.world, setting.parameters.Reach(declared_.radius()), setting.capacity(),
                 crowd_limit);
    recording.commands.Label("sort by cell");
    recording.state.Clear("cell_starts", recording.commands);
    recording.DispatchOverAgents(count_cells_);
    prefix_sum_.Record(recording, "cell_starts", recording.constants.cells.total() + 1);
    return recording;
  }

  const v1::Pass& declared_;
  PrefixSum prefix_sum_;

 private:
  gpu::Kernel count_cells_;
};

class Sort : public CellPass {
 public:
  explicit Sort(const PassSource& source)
      : CellPass(source),
        fields_(model::StoredFields(source.compiler.definition().manifest)),
        place_(CompileStage(source, "PLACE")) {}

  void Record(const Recording& recording) const override {
    // Agents drift apart slowly, so a rare sort keeps most of the gain.
    constexpr std::uint32_t kStepsBetweenSorts = 32;
    if (recording.constants.step_number % kStepsBetweenSorts != 0) return;
    CountCells(recording, 0).DispatchOverAgents(place_);
    for (const v1::Field& field : fields_) {
      recording.swappable->Swap("field_" + field.name(), "sorted_" + field.name());
    }
  }

 private:
  std::vector<v1::Field> fields_;
  gpu::Kernel place_;
};

class Neighbours : public CellPass {
 public:
  explicit Neighbours(const PassSource& source)
      : CellPass(source),
        count_buckets_(CompileStage(source, "COUNT_BUCKETS")),
        list_(CompileStage(source, "LIST")),
        rank_(CompileStage(source, "RANK")),
        search_(source.Compile("neighbours.comp")) {}

  void Declare(const Setting& setting, Layout& layout) const override {
    CellPass::Declare(setting, layout);
    DeclareWords(setting, "bucket_starts", setting.capacity() + 1, layout);
    DeclareWords(setting, "sort_buckets", setting.capacity(), layout);
    DeclareWords(setting, "sort_keys", setting.capacity(), layout);
    layout["crowding"] = Saved({BufferShape{8}});
    layout["crowding_history"] = Saved({BufferShape{4}});
  }

  void Record(const Recording& unsorted) const override {
    const auto crowd_limit =
        static_cast<std::uint32_t>(unsorted.setting.parameters.Size("crowd_limit"));
    const Recording recording = CountCells(unsorted, crowd_limit);
    recording.commands.Label("sort within cells");
    recording.state.Clear("crowding", recording.commands);
    recording.state.Clear("bucket_starts", recording.commands);
    recording.DispatchOverAgents(count_buckets_);
    prefix_sum_.Record(recording, "bucket_starts", recording.setting.capacity() + 1);
    recording.DispatchOverAgents(list_);
    recording.DispatchOverAgents(rank_);
    recording.commands.Label(declared_.function());
    recording.DispatchOverAgents(search_);
  }

  bool breeds() const override { return search_.Uses("fates"); }

 private:
  gpu::Kernel count_buckets_;
  gpu::Kernel list_;
  gpu::Kernel rank_;
  gpu::Kernel search_;
};

}  // namespace

std::unique_ptr<Pass> MakeSort(const PassSource& source) { return std::make_unique<Sort>(source); }

std::unique_ptr<Pass> MakeNeighbours(const PassSource& source) {
  return std::make_unique<Neighbours>(source);
}

}  // namespace throng::engine
