#include "server/passes/lattice.h"

#include <algorithm>
#include <cmath>

#include "server/core/kernel_fault.h"
#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

// Their numbers must leave room for the flags of rows in one prefix sum.
constexpr double kMostLatticeCells = 1 << 30;

double LatticeCells(const World& world) {
  double cells = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) cells *= world.size[axis];
  return cells;
}

// Looking must not make a simulation fail.
std::uint32_t FaultOfSharing(const Demand& demand) {
  if (demand.phase != Phase::kStart && demand.phase != Phase::kStep) return 0;
  return KernelFault::SharedCell(demand.compiler.NumberOfFunction(demand.function));
}

class Occupants : public Support {
 public:
  Occupants(const Demand& demand, const model::AgentSet& set)
      : set_(set),
        fault_(FaultOfSharing(demand)),
        kernel_(CompileStage(demand.compiler, "lattice.comp", "OCCUPY", set)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    layout[set_.Own("occupants")] =
        LatticeArray(sizes, (CellCount(sizes) + 1) * (set_.packed_words() + 1));
  }

  void Before(const PassContext& context) const override {
    context.commands.Label("occupants");
    context.picture.Clear(set_.Own("occupants"), context.commands);
    context.For(set_).DispatchOverAgents(kernel_, {fault_});
  }

 private:
  const model::AgentSet& set_;
  std::uint32_t fault_;
  gpu::Kernel kernel_;
};

class LatticeMoves : public Support {
 public:
  explicit LatticeMoves(const Demand& demand)
      : fault_(FaultOfSharing(demand)),
        starting_(demand.phase == Phase::kStart ? 1 : 0),
        mark_(CompileStage(demand.compiler, "lattice.comp", "MARK", *demand.set)),
        prefix_sum_(demand.compiler),
        move_(CompileStage(demand.compiler, "lattice.comp", "MOVE", *demand.set)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    Widen(layout, "lattice_wishes", sizes.Array(v1::DATA_TYPE_UINT, sizes.capacity()));
    Widen(layout, "lattice_bids", LatticeArray(sizes, CellCount(sizes)));
    Widen(layout, "lattice_tally", LatticeArray(sizes, TallyLength(sizes)));
    PrefixSum::Declare(sizes, TallyLength(sizes), layout);
  }

  void Before(const PassContext& context) const override {
    context.commands.Label("moves");
    for (const char* name : {"lattice_wishes", "lattice_bids", "lattice_tally"}) {
      context.state.Clear(name, context.commands);
    }
  }

  void After(const PassContext& context) const override {
    context.commands.Label("moves");
    const std::uint32_t placed = context.PlacedAgents();
    context.DispatchOverAgents(mark_, {fault_, starting_, placed});
    prefix_sum_.Record(context, "lattice_tally", TallyLength(context.sizes));
    context.DispatchOverAgents(move_, {fault_, starting_, placed});
  }

 private:
  static std::uint32_t TallyLength(const SizeContext& sizes) {
    return sizes.capacity() + CellCount(sizes) + 1;
  }

  std::uint32_t fault_;
  std::uint32_t starting_;
  gpu::Kernel mark_;
  PrefixSum prefix_sum_;
  gpu::Kernel move_;
};

}  // namespace

std::uint64_t CellCount(const SizeContext& sizes) {
  return static_cast<std::uint64_t>(std::min(LatticeCells(sizes.world), kMostLatticeCells));
}

Allocation LatticeArray(const SizeContext& sizes, std::uint64_t words) {
  return {sizes.Array(v1::DATA_TYPE_UINT, words).shape,
          fmt::format("a lattice of {} cells", CellCount(sizes))};
}

void CheckLattice(const SizeContext& sizes) {
  const World& world = sizes.world;
  if (world.boundary == Boundary::kOpen) throw Invalid("a lattice cannot be in an open world");
  for (const float side : world.size) {
    if (side == std::floor(side) && side <= 1 << 22) continue;
    throw Invalid("a lattice needs a world whose sides are whole numbers up to 2^22, not {}", side);
  }
  const double cells = LatticeCells(world);
  if (cells > kMostLatticeCells) {
    throw Error(Error::Code::kTooLarge, "a lattice can have 2^30 cells, not {}", cells);
  }
  if (sizes.agents() > cells) {
    throw Invalid("{} = {} is more than the {} cells of the lattice, which hold one each",
                  sizes.set.name, sizes.agents(), cells);
  }
}

void AddLattices(const Demand& demand, SupportList& list) {
  for (const model::AgentSet& set : demand.compiler.schema().sets) {
    if (!demand.used.contains(set.Own("occupants"))) continue;
    list.push_back(std::make_unique<Occupants>(demand, set));
  }
  if (demand.used.contains("lattice_wishes") && demand.phase != Phase::kDraw) {
    list.push_back(std::make_unique<LatticeMoves>(demand));
  }
}

}  // namespace throng::engine
