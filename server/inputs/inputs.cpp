#include "server/inputs/inputs.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/formats/reading_advice.h"
#include "server/inputs/array_values.h"
#include "server/inputs/given_points.h"
#include "server/inputs/number_shape.h"
#include "server/pictures/picture_file.h"
#include "server/program/scene_errors.h"

namespace throng::engine {
namespace {

using formats::Orientation;

GivenInput PointsInPlace(const v1::Input& declared, const v1::Scene& scene) {
  const std::string& name = declared.name();
  if (declared.type() != v1::Input::TYPE_MASK) {
    throw Invalid("{} must be the path of a PNG, JPEG or WebP picture", name);
  }
  v1::Reading reading;
  reading.set_fit(scene.reading().contains(name) && scene.reading().at(name).fit());
  GivenInput given{GivenPoints(ListedPoints(name, scene.inputs().at(name)), reading)};
  given.source.set_name(name);
  given.source.set_file_name(name);
  return given;
}

GivenInput ReadWords(const v1::GivenInput& source, const Program& program,
                     formats::CheckpointReader& reader) {
  if (source.file_bytes() >> 20 >= program.limits.upload_mib) {
    throw Error(Error::Code::kTooLarge, "its file of {} is past this server's limit of {} MiB",
                source.name(), program.limits.upload_mib);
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

void CheckColumns(const v1::GivenInput& source, const std::vector<ColumnPlace>& places,
                  std::uint64_t fewest_rows) {
  for (const std::string& column : source.columns()) GetNamed(places, column, "column");
  const std::uint64_t row_bytes = std::uint64_t{4} * source.columns_size();
  if (row_bytes == 0 || source.file_bytes() / row_bytes < fewest_rows ||
      source.file_bytes() % row_bytes != 0) {
    throw Invalid("the {} of its file are incomplete", source.name());
  }
}

AgentUpload UploadFrom(const GivenInput& given, const std::vector<ColumnPlace>& places) {
  const std::size_t bytes = 4 * given.rows();
  Columns columns;
  for (const std::string& name : given.source.columns()) {
    const std::size_t start = bytes * columns.size();
    v1::Column& column = *columns.Add();
    column.set_name(name);
    const ColumnPlace& place = GetNamed(places, name, "column");
    column.set_integer(place.integer());
    column.set_integer_type(place.integer_type());
    column.set_values(given.file.data() + start, bytes);
  }
  AgentUpload upload;
  upload.Append(columns);
  return upload;
}

// Agents, links or numbers. Nothing if the input is of another type.
std::optional<GivenInput> ReadData(const v1::GivenInput& source, const Program& program,
                                   formats::CheckpointReader& reader) {
  if (const model::AgentSet* set = FindNamed(program.schema().sets, source.name())) {
    CheckColumns(source, ColumnsOf(*set), 1);
    return ReadWords(source, program, reader);
  }
  if (const model::LinkSet* set = FindNamed(program.schema().links, source.name())) {
    CheckColumns(source, ColumnsOf(*set), 0);
    const AgentUpload upload = UploadFrom(ReadWords(source, program, reader), ColumnsOf(*set));
    GivenInput given{.source = source};
    given.locate = [name = source.file_name()](std::size_t, std::string_view) { return name; };
    std::vector<std::string> omitted;
    given.links = std::make_shared<LinkList>(*set, upload.columns(), given.locate, omitted);
    if (!omitted.empty()) throw Invalid("{}", omitted.front());
    return given;
  }
  if (GetInput(program.description(), source.name()).type() != v1::Input::TYPE_NUMBERS) {
    return std::nullopt;
  }
  if (source.file_bytes() == 0) throw Invalid("the numbers of its '{}' are missing", source.name());
  return ReadWords(source, program, reader);
}

gpu::Buffer StagePictureOrPoints(const Program& program, const SizeContext& sizes,
                                 const v1::Input& declared, const GivenInput& input,
                                 const gpu::ImageShape& shape) {
  const gpu::Buffer staging(program.device, shape.bytes(), gpu::Memory::kUpload);
  const std::span<float> texels = staging.contents<float>();
  if (!input.is_points()) {
    formats::Resample(input.bitmap, shape.width, shape.height, texels);
    return staging;
  }
  const double radius = declared.radius().empty() ? 0 : sizes.parameters.Size(declared.radius());
  std::ranges::fill(texels, 0.0F);
  const PointMarker marker(sizes.world, shape.width, shape.height);
  const std::vector<PointMarker::Point> points = PointsIn(input.source, sizes.world);
  if (IsFood(program.description(), declared.name())) {
    marker.DiscsApart(points, radius, texels);
  } else {
    marker.Discs(points, radius, texels);
  }
  return staging;
}

bool IsNumbers(const v1::Model& model, const std::string& name) {
  const v1::Input* input = FindNamed(model.inputs(), name);
  return input && input->type() == v1::Input::TYPE_NUMBERS;
}

// Whether only a table can fill it.
bool TakesTable(const v1::Model& model, const std::string& name) {
  return FindNamed(model.kinds(), name) || FindNamed(model.links(), name) || IsNumbers(model, name);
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

}  // namespace

std::span<const std::byte> GivenInput::contents() const {
  return links ? std::as_bytes(std::span(links->words())) : std::as_bytes(std::span(file));
}

const v1::Input& GetInput(const v1::Model& model, const std::string& name) {
  if (const v1::Input* input = FindNamed(model.inputs(), name)) return *input;
  std::vector<std::string> valid = NamesOf(model.kinds());
  for (const v1::LinkSet& links : model.links()) valid.push_back(links.name());
  for (const v1::Input& input : model.inputs()) valid.push_back(input.name());
  throw Invalid("{}", UnknownName("input", name, valid));
}

GivenInput DecodeInput(const v1::Input& declared, std::string file, const std::string& file_name) {
  GivenInput given = ReadPicture(declared, std::move(file), file_name, Orientation::kUpright);
  // Its presence tells a checkpoint's reader to turn the picture again.
  given.source.mutable_reading();
  return given;
}

const model::StateArray& ArrayFor(const model::StateSchema& schema, const std::string& input) {
  const model::StateArray* grid = FindNamed(schema.grids, input);
  return grid ? *grid : schema.table(input);
}

AgentUpload UploadOf(const GivenInput& agents, const model::AgentSet& set) {
  return UploadFrom(agents, ColumnsOf(set));
}

bool IsFood(const v1::Model& model, const std::string& input) {
  return model.network().food() == input;
}

model::Values SwitchOf(const model::StateSchema& schema, const std::string& input) {
  model::Values values;
  const std::string& when = ArrayFor(schema, input).when;
  if (!when.empty()) values[when].set_bool_value(true);
  return values;
}

Inputs::Inputs(const v1::Model& model, const v1::Scene& scene, const World& world) {
  for (const auto& entry : scene.inputs()) {
    Blaming(scene, "inputs." + entry.first, [&] {
      const auto& [name, value] = entry;
      if (TakesTable(model, name)) {
        if (!value.has_string_value()) throw Invalid("{} must be the path of a table", name);
        return;
      }
      const v1::Input& declared = GetInput(model, name);
      try {
        if (value.has_string_value()) return;
        *this = With(std::make_shared<GivenInput>(PointsInPlace(declared, scene)), world);
      } catch (const formats::AdvisedError& error) {
        throw error.InSceneTerms(name);
      }
    });
  }
  for (const auto& entry : scene.reading()) {
    if (TakesTable(model, entry.first)) continue;
    Blaming(scene, "reading." + entry.first, [&] { GetInput(model, entry.first); });
  }
}

Inputs::Inputs(const Program& program, formats::CheckpointReader& reader) {
  for (const v1::GivenInput& source : reader.header().state().inputs()) {
    if (std::optional<GivenInput> data = ReadData(source, program, reader)) {
      given_[source.name()] = std::make_shared<GivenInput>(std::move(*data));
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
    if (given.file.empty()) CheckPoints(source);
    given_[source.name()] = std::make_shared<GivenInput>(std::move(given));
  }
}

Inputs Inputs::With(std::shared_ptr<const GivenInput> given, const World& world) const {
  if (given->is_points()) {
    const auto points = std::make_shared<GivenInput>(*given);
    points->source.mutable_world_size()->Assign(world.size.begin(), world.size.begin() + 2);
    CheckPoints(points->source);
    given = points;
  }
  const GivenInput& input = *given;
  for (const auto& [name, other] : given_) {
    if (name != input.source.name() && input.source.reading().fit() &&
        other->source.reading().fit()) {
      throw Invalid(
          "{} and {} would each be fitted to the world by itself, and would not line up; give one "
          "of them in world units, or as a picture",
          name, input.source.name());
    }
  }
  Inputs inputs = *this;
  inputs.given_[input.source.name()] = given;
  return inputs;
}

const GivenInput* Inputs::Find(const std::string& name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? nullptr : found->second.get();
}

model::Values Inputs::Switches(const Program& program) const {
  model::Values values = Pins(program);
  for (const auto& [name, input] : given_) {
    if (input->links) continue;
    const model::Values one = FindNamed(program.schema().sets, name)
                                  ? AgentCount(name, input->rows())
                                  : SwitchOf(program.schema(), name);
    values.insert(one.begin(), one.end());
  }
  return values;
}

model::Values Inputs::Pins(const Program& program) const {
  model::Values values;
  for (const auto& [name, input] : given_) {
    if (input->links) values[name].set_number_value(static_cast<double>(input->links->size()));
    if (!IsNumbers(program.description(), name)) continue;
    const model::Values sizes =
        NumberShape(ArrayFor(program.schema(), name), input->source).Sizes(program.description());
    values.insert(sizes.begin(), sizes.end());
  }
  return values;
}

model::Values Inputs::Holding(const Program& program, model::Values changes) const {
  const auto is_changed = [&](std::string_view name) {
    return std::any_of(changes.begin(), changes.end(), [&](const auto& change) {
      return change.first.substr(0, change.first.find('.')) == name;
    });
  };
  for (const auto& pin : Pins(program)) {
    const std::string& rule = GetNamed(program.description().parameters(), pin.first, "").follows();
    if (std::ranges::any_of(model::NamesIn(rule), is_changed)) changes.insert(pin);
  }
  return changes;
}

void Inputs::CheckSizes(const Program& program, const model::Parameters& parameters) const {
  for (const auto& [name, input] : given_) {
    if (IsNumbers(program.description(), name)) {
      NumberShape(ArrayFor(program.schema(), name), input->source).Check(parameters);
    } else if (input->links && parameters.Size(name) != static_cast<double>(input->links->size())) {
      throw Invalid("{} is the number of links in {}, which is {}, so it cannot be {}", name,
                    input->source.file_name(), input->links->size(), parameters.Size(name));
    }
  }
}

void Inputs::AddTo(v1::Scene& scene, const World& world) const {
  for (const auto& [name, input] : given_) {
    const v1::GivenInput& source = input->source;
    const auto& size = source.world_size();
    const bool as_given = size.size() == 2 && size[0] == world.size[0] && size[1] == world.size[1];
    if (!source.path().empty() && (!input->is_points() || as_given || source.reading().fit())) {
      (*scene.mutable_inputs())[name].set_string_value(source.path());
      if (source.reading().ByteSizeLong() > 0) (*scene.mutable_reading())[name] = source.reading();
    } else if (input->is_points()) {
      (*scene.mutable_inputs())[name] = ListOf(PointsIn(source, world));
    }
  }
}

void Inputs::Write(const Program& program, const PassContext& context, const Layout& kept) const {
  if (given_.empty() || program.description().inputs().empty()) return;
  const SizeContext& sizes = context.sizes;
  std::vector<std::uint32_t> flags;
  for (const v1::Input& declared : program.description().inputs()) {
    const auto found = given_.find(declared.name());
    flags.push_back(found == given_.end() ? 0 : 1);
    const model::StateArray& array = ArrayFor(program.schema(), declared.name());
    const Allocation& allocation = context.state.layout().at(array.resource);
    const auto before = kept.find(array.resource);
    const bool numbers = declared.type() == v1::Input::TYPE_NUMBERS;
    if (found == given_.end() || (numbers && !sizes.parameters.IsOn(array.when)) ||
        (before != kept.end() && before->second.shape == allocation.shape)) {
      continue;
    }
    const GivenInput& input = *found->second;
    context.commands.Copy(
        numbers ? ArrayValues(array, allocation).Stage(program.device, input.file)
                : StagePictureOrPoints(program, sizes, declared, input, allocation.image()),
        context.state.resources().at(array.resource));
  }
  context.commands.Update(context.state.buffer("inputs_given"), std::as_bytes(std::span(flags)));
}

}  // namespace throng::engine
