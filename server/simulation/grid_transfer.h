#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/inputs/array_values.h"
#include "server/simulation/simulation.h"

// Grids and tables on their way out of a simulation or into it, in the order of ArrayValues.
namespace throng::engine {

// A copy of one grid. Read it once its command list has run.
class GridSnapshot {
 public:
  GridSnapshot(const Simulation& simulation, std::string_view grid, gpu::CommandList& commands);

  const gpu::ImageShape& shape() const { return shape_; }
  // 0 unless the grid is 3D.
  std::uint32_t depth() const { return deep_ ? shape_.layers : 0; }
  std::uint32_t channels() const { return values_.channels(); }
  std::size_t value_count() const { return values_.size(); }
  std::string Slice(std::size_t first_value, std::size_t count) const {
    return values_.Slice(stored_, first_value, count);
  }

 private:
  bool deep_;
  gpu::ImageShape shape_;
  ArrayValues values_;
  gpu::Buffer stored_;
};

// The same for a table.
class TableSnapshot {
 public:
  TableSnapshot(const Simulation& simulation, std::string_view table, gpu::CommandList& commands);

  v1::DataType type() const { return type_; }
  std::size_t size() const { return values_.size() / values_.channels(); }
  std::size_t entry_bytes() const { return std::size_t{4} * values_.channels(); }
  std::string Slice(std::size_t first_entry, std::size_t count) const {
    return values_.Slice(stored_, first_entry * values_.channels(), count * values_.channels());
  }

 private:
  v1::DataType type_;
  ArrayValues values_;
  gpu::Buffer stored_;
};

// These throw Error unless the data has the right size and is finite.
Effects WriteGrid(Simulation& simulation, std::string_view grid, std::string_view data,
                  gpu::CommandList& commands);
Effects WriteTable(Simulation& simulation, std::string_view table, std::string_view data,
                   gpu::CommandList& commands);

}  // namespace throng::engine
