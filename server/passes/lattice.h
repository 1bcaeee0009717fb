#pragma once

#include "server/passes/support.h"

namespace throng::engine {

std::uint64_t CellCount(const SizeContext& sizes);
// An array of uint whose length follows the number of cells.
Allocation LatticeArray(const SizeContext& sizes, std::uint64_t words);

// Throws Error unless the world is a lattice with a cell for each of these agents.
void CheckLattice(const SizeContext& sizes);

// For finding agents by their cells, and for moving them. See shaders/engine/lattice.comp.
void AddLattices(const Demand& demand, SupportList& list);

}  // namespace throng::engine
