#include "server/engine/inputs.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "server/base/names.h"
#include "server/engine/origins.h"
#include "server/formats/picture_file.h"

namespace throng::engine {
namespace {

using formats::Orientation;
using google::protobuf::Value;
using Point = GivenInput::Point;

// A scene that lists this many in place still fits into a PNG.
constexpr std::size_t kMostPoints = 10'000;

GivenInput PointsInPlace(const v1::Input& declared, const Value& list) {
  if (declared.type() != v1::Input::TYPE_MASK) {
    throw Invalid("{} must be the path of a PNG, JPEG or WebP picture", declared.name());
  }
  if (!list.has_list_value()) {
    throw Invalid("{} must be the path of a file, or a list of [x, y]", declared.name());
  }
  CheckPointCount(list.list_value().values_size(), declared.name());
  GivenInput given;
  given.source.set_name(declared.name());
  given.source.set_file_name(declared.name());
  for (const Value& point : list.list_value().values()) {
    const auto& pair = point.list_value().values();
    if (pair.size() != 2 || !std::ranges::all_of(pair, &Value::has_number_value)) {
      throw Invalid("{} must be [x, y]", given.Locate(given.source.points_size() / 2));
    }
    for (const Value& part : pair) {
      given.source.add_points(static_cast<float>(std::clamp(part.number_value(), -1e30, 1e30)));
    }
  }
  return given;
}

void CheckPoints(const GivenInput& given) {
  const auto& size = given.source.world_size();
  const auto& points = given.source.points();
  if (size.size() != 2 || points.size() % 2 != 0 || !std::isfinite(size[0] + size[1])) {
    throw Invalid("the points of its input '{}' are incomplete", given.source.name());
  }
  for (int i = 0; i < points.size(); i += 2) {
    const float x = points[i];
    const float y = points[i + 1];
    if (x >= 0 && x < size[0] && y >= 0 && y < size[1]) continue;
    throw Invalid("{}: {} at ({}, {}) is outside the world, which is {} wide and {} high",
                  given.Locate(i / 2), given.source.name(), x, y, size[0], size[1]);
  }
}

// Marks the texel of the point, and those whose middles are within the radius of it.
void Stamp(const Point& point, double radius, const World& world, const gpu::ImageShape& shape,
           std::span<float> texels) {
  const std::array<double, 2> sides = {1.0 * shape.width, 1.0 * shape.height};
  const auto texel_of = [&](int axis, double offset) {
    const double place = (point[axis] + offset) / world.size[axis] * sides[axis];
    return static_cast<std::size_t>(std::clamp(place, 0.0, sides[axis] - 1));
  };
  const auto offset_of = [&](int axis, std::size_t texel) {
    return (static_cast<double>(texel) + 0.5) * world.size[axis] / sides[axis] - point[axis];
  };
  texels[texel_of(1, 0) * shape.width + texel_of(0, 0)] = 1;
  for (std::size_t y = texel_of(1, -radius); y <= texel_of(1, radius); ++y) {
    for (std::size_t x = texel_of(0, -radius); x <= texel_of(0, radius); ++x) {
      if (std::hypot(offset_of(0, x), offset_of(1, y)) <= radius) texels[y * shape.width + x] = 1;
    }
  }
}

GivenInput ReadAgents(const v1::GivenInput& source, const Program& program,
                      formats::CheckpointReader& reader) {
  const std::vector<ColumnPlace> places = ColumnsOf(program.manifest());
  for (const std::string& column : source.columns()) GetNamed(places, column, "column");
  const std::uint64_t row_bytes = std::uint64_t{4} * source.columns_size();
  if (row_bytes == 0 || source.file_bytes() == 0 || source.file_bytes() % row_bytes != 0) {
    throw Invalid("the agents of its file are incomplete");
  }
  if (source.file_bytes() >> 20 >= program.limits.upload_mib) {
    throw Error(Error::Code::kTooLarge, "its file of agents is past this server's limit of {} MiB",
                program.limits.upload_mib);
  }
  GivenInput given{source};
  // Piece by piece, so that a damaged length takes no more memory than there is data.
  while (given.file.size() < source.file_bytes()) {
    const std::size_t have = given.file.size();
    given.file.resize(std::min<std::uint64_t>(have + (1 << 20), source.file_bytes()));
    reader.Read(std::as_writable_bytes(std::span(given.file).subspan(have)));
  }
  return given;
}

GivenInput ReadPicture(const v1::Input& declared, std::string file, const std::string& file_name,
                       Orientation orientation) {
  using Kind = formats::Bitmap::Kind;
  const Kind kind = declared.type() == v1::Input::TYPE_MASK  ? Kind::kMask
                    : declared.type() == v1::Input::TYPE_MAP ? Kind::kDarkness
                                                             : Kind::kRgba;
  GivenInput given{.bitmap = formats::DecodePicture(file, kind, file_name, orientation)};
  given.source.set_file_bytes(file.size());
  given.file = std::move(file);
  return given;
}

Value ListOf(const std::vector<Point>& points) {
  Value list;
  auto& items = *list.mutable_list_value();
  for (const Point& point : points) {
    auto& pair = *items.add_values()->mutable_list_value();
    // The shortest decimal that reads back as the same float.
    for (const float part : point)
      pair.add_values()->set_number_value(std::stod(fmt::format("{}", part)));
  }
  return list;
}

}  // namespace

std::vector<Point> GivenInput::PointsIn(const World& world) const {
  std::vector<Point> points(source.points_size() / 2);
  for (int i = 0; i < 2 * std::ssize(points); ++i) {
    const float size = world.size[i % 2];
    const auto scaled =
        static_cast<float>(1.0 * size / source.world_size(i % 2) * source.points(i));
    points[i / 2][i % 2] = std::min(scaled, std::nextafter(size, 0.0F));
  }
  return points;
}

std::string GivenInput::Locate(std::size_t point) const {
  const auto index = static_cast<int>(point);
  if (index >= source.lines_size())
    return fmt::format("{}, point {}", source.file_name(), index + 1);
  return fmt::format("{}, line {}", source.file_name(), source.lines(index));
}

const v1::Input& GetInput(const v1::Model& model, const std::string& name) {
  if (const v1::Input* input = FindNamed(model.inputs(), name)) return *input;
  std::vector<std::string> valid = NamesOf(model.inputs());
  valid.insert(valid.begin(), kAgentsInput);
  throw Invalid("{}", UnknownName("input", name, valid));
}

GivenInput DecodeInput(const v1::Input& declared, std::string file, const std::string& file_name) {
  GivenInput given = ReadPicture(declared, std::move(file), file_name, Orientation::kUpright);
  // Its presence tells a checkpoint's reader to turn the picture again.
  given.source.mutable_reading();
  return given;
}

void CheckPointCount(std::size_t count, const std::string& file_name) {
  if (count <= kMostPoints) return;
  throw Error(Error::Code::kTooLarge,
              "{} has {} points, and the limit is {}; use a picture for more", file_name, count,
              kMostPoints);
}

AgentUpload UploadOf(const GivenInput& agents, const v1::Manifest& manifest) {
  const std::vector<ColumnPlace> places = ColumnsOf(manifest);
  const std::size_t bytes = 4 * agents.rows();
  Columns columns;
  for (const std::string& name : agents.source.columns()) {
    const std::size_t start = bytes * columns.size();
    v1::Column& column = *columns.Add();
    column.set_name(name);
    column.set_integer(GetNamed(places, name, "column").integer);
    column.set_values(agents.file.data() + start, bytes);
  }
  AgentUpload upload;
  upload.Append(columns);
  return upload;
}

model::Values SwitchOf(const v1::Model& model, const std::string& input) {
  model::Values values;
  const std::string& when = GetNamed(model.grids(), input, "input").when();
  if (!when.empty()) values[when].set_bool_value(true);
  return values;
}

Inputs::Inputs(const v1::Model& model, const v1::Scene& scene, const World& world) {
  for (const auto& entry : scene.inputs()) {
    Blaming(scene, "inputs." + entry.first, [&] {
      const auto& [name, value] = entry;
      if (name == kAgentsInput) {
        if (!value.has_string_value()) throw Invalid("agents must be the path of a CSV file");
        return;
      }
      const v1::Input& declared = GetInput(model, name);
      if (!value.has_string_value()) *this = With(PointsInPlace(declared, value), world);
    });
  }
}

Inputs::Inputs(const Program& program, formats::CheckpointReader& reader) {
  for (const v1::GivenInput& source : reader.header().state().inputs()) {
    if (source.name() == kAgentsInput) {
      given_[kAgentsInput] = std::make_shared<GivenInput>(ReadAgents(source, program, reader));
      continue;
    }
    const v1::Input& declared = GetInput(program.description(), source.name());
    if (given_.contains(source.name()) || source.file_bytes() > formats::kLargestImageFile ||
        (source.file_bytes() == 0 ? declared.type() != v1::Input::TYPE_MASK
                                  : !source.points().empty())) {
      throw Invalid("its input '{}' is not one that its model takes", source.name());
    }
    GivenInput given;
    if (source.file_bytes() > 0) {
      std::string file(source.file_bytes(), '\0');
      reader.Read(std::as_writable_bytes(std::span(file)));
      // Version 0.1 wrote no `reading` and ignored EXIF, and a reset must give the grid it had.
      given = ReadPicture(declared, std::move(file), source.name(),
                          source.has_reading() ? Orientation::kUpright : Orientation::kAsStored);
    }
    given.source = source;
    CheckPointCount(source.points_size() / 2, source.name());
    if (given.file.empty()) CheckPoints(given);
    given_[source.name()] = std::make_shared<GivenInput>(std::move(given));
  }
}

Inputs Inputs::With(GivenInput input, const World& world) const {
  if (input.file.empty()) {
    input.source.mutable_world_size()->Assign(world.size.begin(), world.size.begin() + 2);
    CheckPoints(input);
  }
  Inputs inputs = *this;
  auto& slot = inputs.given_[input.source.name()];
  slot = std::make_shared<GivenInput>(std::move(input));
  return inputs;
}

const GivenInput* Inputs::agents() const {
  const auto found = given_.find(kAgentsInput);
  return found == given_.end() ? nullptr : found->second.get();
}

model::Values Inputs::Switches(const v1::Model& model) const {
  model::Values values;
  for (const auto& [name, input] : given_) {
    const model::Values one =
        name == kAgentsInput ? AgentCount(input->rows()) : SwitchOf(model, name);
    values.insert(one.begin(), one.end());
  }
  return values;
}

model::Values Inputs::InScene(const World& world) const {
  model::Values values;
  for (const auto& [name, input] : given_) {
    const auto& size = input->source.world_size();
    const bool as_given = size.size() == 2 && size[0] == world.size[0] && size[1] == world.size[1];
    if (!input->source.path().empty() && (!input->file.empty() || as_given)) {
      values[name].set_string_value(input->source.path());
    } else if (input->file.empty()) {
      values[name] = ListOf(input->PointsIn(world));
    }
  }
  return values;
}

void Inputs::Write(const Program& program, const Recording& recording, const Layout& kept) const {
  if (given_.empty() || program.description().inputs().empty()) return;
  const Setting& setting = recording.setting;
  std::vector<std::uint32_t> flags;
  for (const v1::Input& declared : program.description().inputs()) {
    const auto found = given_.find(declared.name());
    flags.push_back(found == given_.end() ? 0 : 1);
    const std::string name = "grid_" + declared.name();
    const auto before = kept.find(name);
    if (found == given_.end() ||
        (before != kept.end() && before->second.shape == recording.state.layout().at(name).shape)) {
      continue;
    }
    const GivenInput& input = *found->second;
    const gpu::Image& image = recording.state.image(name);
    const gpu::Buffer staging(program.device, image.shape().bytes(), gpu::Memory::kUpload);
    const std::span<float> texels = staging.contents<float>();
    if (input.file.empty()) {
      const double radius =
          declared.radius().empty() ? 0 : setting.parameters.Size(declared.radius());
      std::ranges::fill(texels, 0.0F);
      for (const Point& point : input.PointsIn(setting.world)) {
        Stamp(point, radius, setting.world, image.shape(), texels);
      }
    } else {
      formats::Resample(input.bitmap, image.shape().width, image.shape().height, texels);
    }
    recording.commands.Copy(staging, image);
  }
  recording.commands.Update(recording.state.buffer("inputs_given"),
                            std::as_bytes(std::span(flags)));
}

}  // namespace throng::engine
