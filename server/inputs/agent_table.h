#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "server/base/error.h"
#include "server/program/program.h"
#include "throng/v1/simulation.pb.h"

// Agents as columns, on their way out of a simulation or into it.
namespace throng::engine {

using Columns = google::protobuf::RepeatedPtrField<v1::Column>;

double NumberAt(const v1::Column& column, std::size_t row);

// Where one column lives in the state.
struct ColumnPlace {
  bool integer() const { return model::IsInteger(field->type); }
  // As in v1::Column.
  v1::DataType integer_type() const {
    return integer() && field->type != v1::DATA_TYPE_UINT ? field->type : v1::DATA_TYPE_UNSPECIFIED;
  }
  std::uint32_t stride() const { return field->stride(); }

  std::string name;
  const model::StateArray* field = nullptr;
  // Which word of the stride.
  std::uint32_t component = 0;
};

// "id", then each column of the model's simulation state.
std::vector<ColumnPlace> ColumnsOf(const model::AgentSet& set);
// "source" and "target", then likewise.
std::vector<ColumnPlace> ColumnsOf(const model::LinkSet& set);

// Some rows of these columns, from copies of their fields' arrays by name.
Columns SliceOf(const std::vector<ColumnPlace>& places,
                const std::map<std::string, gpu::Buffer>& fields, std::size_t first,
                std::size_t count);

// The words that the state holds for a column of links. Throws CellError.
std::vector<std::uint32_t> WordsOf(const v1::Column& column, const ColumnPlace& place);

// A copy of every agent of the context's kind. Read it once its command list has run.
class AgentSnapshot {
 public:
  // Storage must be in id order.
  AgentSnapshot(std::shared_ptr<const Program> program, const PassContext& context);

  std::size_t size() const { return count_.get(); }
  std::span<const std::uint32_t> ids() const {
    return fields_.at("id").contents<std::uint32_t>().first(size());
  }
  const model::AgentSet& set() const { return *set_; }
  std::size_t column_count() const { return places_.size(); }
  Columns Slice(std::size_t first, std::size_t count) const;

 private:
  // The places point into it.
  std::shared_ptr<const Program> program_;
  const model::AgentSet* set_;
  LiveCount count_;
  std::vector<ColumnPlace> places_;
  std::map<std::string, gpu::Buffer> fields_;
};

// A value of an upload that is not valid.
class CellError : public Error {
 public:
  CellError(std::size_t row, std::string column, std::string_view problem)
      : Error(Code::kInvalid, "{}", problem), row_(row), column_(std::move(column)) {}

  std::size_t row() const { return row_; }
  const std::string& column() const { return column_; }

 private:
  std::size_t row_;
  std::string column_;
};

// Agents or links as a client sends them, piece by piece.
class AgentUpload {
 public:
  // Throws Error unless the columns are equally long and the same as before.
  void Append(const Columns& piece);

  std::size_t size() const { return columns_.empty() ? 0 : columns_[0].values().size() / 4; }
  const Columns& columns() const { return columns_; }

 private:
  Columns columns_;
};

// The parameter value for that many agents.
model::Values AgentCount(const std::string& kind, std::uint64_t count);

// An upload that has been checked, put in id order, and copied where the device can reach it.
class StagedAgents {
 public:
  // Throws Error, which is a CellError when one value is at fault.
  StagedAgents(const Program& program, const model::AgentSet& set, const AgentUpload& upload,
               const model::Parameters& parameters, const gpu::CommandList& commands);

  std::uint32_t size() const { return size_; }
  // How many of them come with a cell of a lattice: all or none.
  std::uint32_t placed() const { return placed_; }

  // In rising order. Empty if the upload had none.
  const std::vector<std::uint32_t>& ids() const { return *ids_; }
  // Where the simulation has more agents or fewer, these write as many as both have.
  void WriteIds(const PassContext& context) const;
  void WriteFields(const PassContext& context) const;

 private:
  struct Staged {
    ColumnPlace place;
    gpu::Buffer values;
  };

  void Write(const Staged& column, const PassContext& context) const;

  const model::AgentSet* set_;
  std::uint32_t size_;
  std::uint32_t placed_ = 0;
  gpu::Kernel write_column_;
  std::vector<Staged> columns_;
  std::shared_ptr<std::vector<std::uint32_t>> ids_ = std::make_shared<std::vector<std::uint32_t>>();
  gpu::Buffer on_device_;
};

}  // namespace throng::engine
