#include "server/inputs/agent_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "server/base/name_lookup.h"
#include "server/program/motion_precision.h"

namespace throng::engine {
namespace {

static_assert(std::endian::native == std::endian::little, "columns are copied as they are");

// Leaves room for the ids of agents that are added later.
constexpr std::uint32_t kLastId = 0x7fffffff;
// Squared distances must not overflow a float.
constexpr double kLargestValue = 1e15;

// Turns the values of one column into the words that the state holds.
class ColumnReader {
 public:
  ColumnReader(const v1::Column& column, const ColumnPlace& place)
      : column_(column), integer_(place.integer()), boundary_(Boundary::kOpen) {
    if (place.field->type == v1::DATA_TYPE_BOOL) greatest_ = 1;
    if (place.field->type == v1::DATA_TYPE_INT) {
      least_ = std::numeric_limits<std::int32_t>::min();
      greatest_ = std::numeric_limits<std::int32_t>::max();
    }
  }

  // Some of an agent's fields have narrower bounds than their types.
  ColumnReader(const v1::Column& column, const ColumnPlace& place, const v1::Model& model,
               const World& world, const Motion& motion)
      : ColumnReader(column, place) {
    if (place.field->name == "id") greatest_ = kLastId;
    if (place.field->name == "species") greatest_ = std::max(model.species_size(), 1) - 1;
    if (place.field->name == "position") {
      boundary_ = world.boundary;
      extent_ = world.size[place.component];
      if (boundary_ == Boundary::kOpen) farthest_ = motion.Farthest();
    }
  }

  std::uint32_t Read(std::size_t row) const {
    const double number = NumberAt(column_, row);
    const auto refuse = [&](const std::string& valid) {
      const std::string shown = column_.integer() ? fmt::format("{}", number)
                                                  : fmt::format("{}", static_cast<float>(number));
      return CellError(row, column_.name(),
                       fmt::format("{} must be {}, not {}", column_.name(), valid, shown));
    };
    if (integer_) {
      if (!(number >= least_ && number <= greatest_ && number == std::floor(number))) {
        throw refuse(fmt::format("a whole number from {} to {}", least_, greatest_));
      }
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
    }
    if (!(std::abs(number) <= kLargestValue)) {
      throw refuse(fmt::format("a finite number within {:g} of 0", kLargestValue));
    }
    if (std::abs(number) > farthest_) {
      throw refuse(fmt::format("within {} of 0, where floats are fine enough for the agents' speed",
                               farthest_));
    }
    auto value = static_cast<float>(number);
    if (boundary_ != Boundary::kOpen && (value < 0 || value >= extent_)) {
      if (boundary_ == Boundary::kReflect) {
        throw refuse(fmt::format("inside the walls, from 0 to below {}", extent_));
      }
      const double wrapped = number - extent_ * std::floor(number / extent_);
      value = std::clamp(static_cast<float>(wrapped), 0.0F, std::nextafter(extent_, 0.0F));
    }
    return std::bit_cast<std::uint32_t>(value);
  }

 private:
  const v1::Column& column_;
  bool integer_;
  std::int32_t least_ = 0;
  std::uint32_t greatest_ = ~0U;
  Boundary boundary_;
  float extent_ = 0;
  double farthest_ = kLargestValue;
};

// For each row as sent, its place in id order.
std::vector<std::uint32_t> Ranks(const ColumnReader& reader, std::size_t rows) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ids(rows);
  for (std::uint32_t row = 0; row < rows; ++row) ids[row] = {reader.Read(row), row};
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  std::vector<std::uint32_t> ranks(rows);
  for (std::uint32_t rank = 0; rank < rows; ++rank) {
    const auto [id, row] = ids[rank];
    if (rank > 0 && ids[rank - 1].first == id) {
      throw CellError(row, "id", fmt::format("duplicate id {}; each agent needs its own", id));
    }
    ranks[row] = rank;
  }
  return ranks;
}

// `axes` reads each coordinate of the position, and `column` is the one to blame.
void RefuseSharedCells(const std::vector<ColumnReader>& axes, const std::string& column,
                       std::size_t rows) {
  std::vector<std::pair<std::array<int, 3>, std::size_t>> cells(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    cells[row].second = row;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      cells[row].first.at(i) = static_cast<int>(std::bit_cast<float>(axes[i].Read(row)));
    }
  }
  std::ranges::sort(cells);
  const auto shared =
      std::ranges::adjacent_find(cells, {}, [](const auto& it) { return it.first; });
  if (shared == cells.end()) return;
  throw CellError(std::next(shared)->second, column,
                  "an earlier agent is in the same cell, and a cell of the lattice holds one");
}

std::vector<ColumnPlace> PlacesIn(const std::vector<model::StateArray>& fields) {
  std::vector<ColumnPlace> places;
  for (const model::StateArray& field : fields) {
    const std::uint32_t components = model::ComponentCount(field.type);
    const std::uint32_t stored = model::StoredComponentCount(field.type);
    for (std::uint32_t i = 0; i < field.columns.size(); ++i) {
      places.push_back({field.columns[i], &field, i / components * stored + i % components});
    }
  }
  return places;
}

}  // namespace

double NumberAt(const v1::Column& column, std::size_t row) {
  std::uint32_t word = 0;
  std::memcpy(&word, column.values().data() + 4 * row, 4);
  if (column.integer() && column.integer_type() == v1::DATA_TYPE_INT) {
    return std::bit_cast<std::int32_t>(word);
  }
  return column.integer() ? static_cast<double>(word) : std::bit_cast<float>(word);
}

std::vector<ColumnPlace> ColumnsOf(const model::AgentSet& set) { return PlacesIn(set.fields); }

std::vector<ColumnPlace> ColumnsOf(const model::LinkSet& set) { return PlacesIn(set.fields); }

std::vector<std::uint32_t> WordsOf(const v1::Column& column, const ColumnPlace& place) {
  const ColumnReader reader(column, place);
  std::vector<std::uint32_t> words(column.values().size() / 4);
  for (std::size_t row = 0; row < words.size(); ++row) words[row] = reader.Read(row);
  return words;
}

AgentSnapshot::AgentSnapshot(std::shared_ptr<const Program> program, const PassContext& context)
    : program_(std::move(program)),
      set_(&context.sizes.set),
      count_(context),
      places_(ColumnsOf(context.sizes.set)) {
  for (const ColumnPlace& place : places_) {
    if (place.component > 0) continue;
    fields_[place.field->name] = context.commands.Read(context.state.buffer(place.field->resource));
  }
}

Columns AgentSnapshot::Slice(std::size_t first, std::size_t count) const {
  return SliceOf(places_, fields_, first, count);
}

Columns SliceOf(const std::vector<ColumnPlace>& places,
                const std::map<std::string, gpu::Buffer>& fields, std::size_t first,
                std::size_t count) {
  Columns columns;
  std::vector<std::uint32_t> values(count);
  for (const ColumnPlace& place : places) {
    const auto words = fields.at(place.field->name).contents<std::uint32_t>();
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = words[(first + i) * place.stride() + place.component];
    }
    v1::Column& column = *columns.Add();
    column.set_name(place.name);
    column.set_integer(place.integer());
    column.set_integer_type(place.integer_type());
    column.set_values(values.data(), 4 * count);
  }
  return columns;
}

void AgentUpload::Append(const Columns& piece) {
  if (piece.empty()) return;
  std::set<std::string_view> names;
  for (const v1::Column& column : piece) {
    if (!names.insert(column.name()).second) {
      throw Invalid("the column {} is given twice", Quoted(column.name()));
    }
    if (column.values().size() % 4 != 0 || column.values().size() != piece[0].values().size()) {
      throw Invalid("the column {} has {} bytes; each needs 4 for every row in the message",
                    Quoted(column.name()), column.values().size());
    }
  }
  if (columns_.empty()) {
    columns_ = piece;
    return;
  }
  const auto alike = [](const v1::Column& a, const v1::Column& b) {
    return a.name() == b.name() && a.integer() == b.integer() &&
           a.integer_type() == b.integer_type();
  };
  if (!std::equal(piece.begin(), piece.end(), columns_.begin(), columns_.end(), alike)) {
    throw Invalid("every message must have the same columns as the first, in the same order");
  }
  for (int i = 0; i < piece.size(); ++i) columns_[i].mutable_values()->append(piece[i].values());
}

model::Values AgentCount(const std::string& kind, std::uint64_t count) {
  model::Values values;
  values[kind].set_number_value(static_cast<double>(count));
  return values;
}

StagedAgents::StagedAgents(const Program& program, const model::AgentSet& set,
                           const AgentUpload& upload, const model::Parameters& parameters,
                           const gpu::CommandList& commands)
    : set_(&set),
      size_(static_cast<std::uint32_t>(upload.size())),
      write_column_(program.write_column) {
  const World world = program.SizesFor(parameters).world;
  const Motion motion = MotionIn(program, parameters);
  const std::vector<ColumnPlace> places = ColumnsOf(set);
  const std::size_t rows = upload.size();
  if (rows == 0) return;
  std::vector<std::uint32_t> ranks(rows);
  std::iota(ranks.begin(), ranks.end(), 0);
  if (const v1::Column* ids = FindNamed(upload.columns(), "id")) {
    const ColumnReader reader(*ids, places[0], program.description(), world, motion);
    ranks = Ranks(reader, rows);
    ids_->resize(rows);
    for (std::size_t row = 0; row < rows; ++row) (*ids_)[ranks[row]] = reader.Read(row);
  }
  std::vector<ColumnReader> axes;
  for (const v1::Column& column : upload.columns()) {
    const ColumnPlace& place = GetNamed(places, column.name(), "column");
    const ColumnReader reader(column, place, program.description(), world, motion);
    const gpu::Buffer values(program.device, 4 * rows, gpu::Memory::kUpload);
    const auto words = values.contents<std::uint32_t>();
    for (std::size_t row = 0; row < rows; ++row) words[ranks[row]] = reader.Read(row);
    columns_.push_back({place, values});
    if (!set.lattice || place.field->name != "position") continue;
    axes.push_back(reader);
    if (std::ssize(axes) < world.dimensions) continue;
    RefuseSharedCells(axes, place.name, rows);
    placed_ = size_;
  }
  on_device_ = commands.NewBuffer(4 * rows);
}

void StagedAgents::WriteIds(const PassContext& context) const {
  for (const Staged& column : columns_) {
    if (column.place.field->name == "id") Write(column, context);
  }
}

void StagedAgents::WriteFields(const PassContext& context) const {
  for (const Staged& column : columns_) {
    if (column.place.field->name != "id") Write(column, context);
  }
}

void StagedAgents::Write(const Staged& column, const PassContext& context) const {
  context.commands.Copy(column.values, on_device_);
  const PassContext own = context.For(*set_);
  own.DispatchOverAgents(
      write_column_,
      {column.place.stride(), column.place.component, std::min(size_, own.sizes.agents())},
      {{"column", on_device_}, {"field", context.state.buffer(column.place.field->resource)}});
}

}  // namespace throng::engine
