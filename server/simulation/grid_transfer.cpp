#include "server/simulation/grid_transfer.h"

namespace throng::engine {
namespace {

ArrayValues ValuesIn(const Simulation& simulation, const model::StateArray& array) {
  return {array, simulation.storage().layout().at(array.resource)};
}

Effects WriteValues(Simulation& simulation, const model::StateArray& array, std::string_view data,
                    gpu::CommandList& commands) {
  if (!simulation.sizes().parameters.IsOn(array.when)) {
    throw Invalid("{} is not in use; set {}=true first", array.Describe(), array.when);
  }
  return simulation.WriteArray(
      array, ValuesIn(simulation, array).Stage(simulation.program()->device, data), commands);
}

}  // namespace

GridSnapshot::GridSnapshot(const Simulation& simulation, std::string_view grid,
                           gpu::CommandList& commands)
    : deep_(simulation.program()->schema().grid(grid).deep),
      shape_(simulation.GridImage(grid).shape()),
      values_(ValuesIn(simulation, simulation.program()->schema().grid(grid))),
      stored_(commands.Read(simulation.GridImage(grid))) {}

TableSnapshot::TableSnapshot(const Simulation& simulation, std::string_view table,
                             gpu::CommandList& commands)
    : type_(simulation.program()->schema().table(table).type),
      values_(ValuesIn(simulation, simulation.program()->schema().table(table))),
      stored_(commands.Read(
          simulation.storage().buffer(simulation.program()->schema().table(table).resource))) {}

Effects WriteGrid(Simulation& simulation, std::string_view grid, std::string_view data,
                  gpu::CommandList& commands) {
  return WriteValues(simulation, simulation.program()->schema().grid(grid), data, commands);
}

Effects WriteTable(Simulation& simulation, std::string_view table, std::string_view data,
                   gpu::CommandList& commands) {
  return WriteValues(simulation, simulation.program()->schema().table(table), data, commands);
}

}  // namespace throng::engine
