#include "server/inputs/number_shape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/inputs/array_values.h"

namespace throng::engine {

NumberShape::NumberShape(const model::StateArray& array, const v1::GivenInput& file)
    : array_(array), file_(file), channels_(ArrayValues::ChannelsOf(array)) {
  std::vector<std::uint64_t> shape(file.shape().begin(), file.shape().end());
  if (array.kind == model::StateArray::Kind::kTable) {
    MatchTable(std::move(shape));
  } else {
    MatchGrid(std::move(shape));
  }
}

void NumberShape::MatchTable(std::vector<std::uint64_t> shape) {
  const std::string& size = array_.length();
  const std::vector<std::string_view> factors = Split(size, '*');
  const bool has_channels = !shape.empty() && shape.back() == channels_;
  if (has_channels && (channels_ > 1 || shape.size() > 1)) shape.pop_back();
  if (channels_ == 1 || has_channels) {
    // A size such as "rows * columns" takes a matrix.
    if (shape.size() > 1 && shape.size() == factors.size() && size.find('+') == size.npos &&
        shape.front() > 1) {
      for (std::size_t i = 0; i < shape.size(); ++i) {
        axes_.push_back({{std::string(factors[i])}, shape[i]});
      }
      return;
    }
    std::erase(shape, 1);
    if (shape.size() <= 1) {
      axes_.push_back({{size}, shape.empty() ? 1 : shape.front()});
      return;
    }
  }
  throw Misfit(
      fmt::format("takes {0} in each row; choose its columns, as in --column {1}.{2}=HEADER",
                  channels_ == 1 ? "one" : std::to_string(channels_), array_.name,
                  channels_ == 1 ? "value" : "x"));
}

void NumberShape::MatchGrid(std::vector<std::uint64_t> shape) {
  std::vector<std::string> sizes(array_.extents.end() - (array_.deep ? 3 : 2),
                                 array_.extents.end());
  if (channels_ > 1 || shape.size() > sizes.size()) sizes.push_back(std::to_string(channels_));
  if (shape.size() == sizes.size()) {
    for (std::size_t i = 0; i < shape.size(); ++i) axes_.push_back({{sizes[i]}, shape[i]});
  } else if (shape.size() == 2) {
    // A CSV file has slices one below the other, and channels side by side.
    const auto width = sizes.begin() + (array_.deep ? 2 : 1);
    axes_.push_back({std::vector(sizes.begin(), width), shape[0]});
    axes_.push_back({std::vector(width, sizes.end()), shape[1]});
  } else {
    throw Misfit(fmt::format("takes the shape ({})", Listed(sizes)));
  }
}

model::Values NumberShape::Sizes(const v1::Model& model) const {
  model::Values values;
  for (const auto& [sizes, length] : axes_) {
    const v1::Parameter* parameter = FindNamed(model.parameters(), sizes.front());
    if (sizes.size() == 1 && parameter && parameter->type() == v1::Parameter::TYPE_INT &&
        !parameter->per()) {
      values[parameter->name()].set_number_value(static_cast<double>(length));
    }
  }
  return values;
}

void NumberShape::Check(const model::Parameters& parameters) const {
  std::vector<double> lengths;
  std::string expression;
  double entries = 1;
  for (const Axis& axis : axes_) {
    double& length = lengths.emplace_back(1);
    for (const std::string& size : axis.sizes) {
      length *= std::max(1.0, std::ceil(parameters.Size(size)));
      expression += (expression.empty() ? "" : "*") + size;
    }
    entries *= length;
  }
  if (array_.kind == model::StateArray::Kind::kTable) {
    entries = std::max(1.0, std::ceil(parameters.Size(array_.length())));
    if (array_.max_length > 0) entries = std::min<double>(entries, array_.max_length);
    if (lengths.size() == 1) lengths.front() = entries;
  }
  double given = 1;
  for (const Axis& axis : axes_) given *= static_cast<double>(axis.length);
  const auto matches = [](double length, const Axis& axis) {
    return length == static_cast<double>(axis.length);
  };
  if (given == entries && std::ranges::equal(lengths, axes_, matches)) return;
  const std::string causes = parameters.Explain(expression);
  throw Misfit(fmt::format("needs {}{}", fmt::join(lengths, " by "),
                           causes.empty() ? "" : ", with " + causes));
}

Error NumberShape::Misfit(const std::string& need) const {
  return Invalid("{} has {} numbers, but {} {}", file_.file_name(),
                 fmt::join(file_.shape(), " by "), array_.Describe(), need);
}

}  // namespace throng::engine
