#include "server/manifest/parameters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <set>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::model {
namespace {

using google::protobuf::Value;

// "1, 2, 3" or "[1, 2, 3]", as a shell passes a list of single values.
Value WithListParsed(const v1::Parameter& parameter, const Value& value) {
  if (ComponentCount(parameter) > 1 || value.string_value().find(',') == std::string::npos)
    return value;
  Value list;
  for (const std::string_view item : SplitList(value.string_value())) {
    list.mutable_list_value()->add_values()->set_string_value(std::string(item));
  }
  return list;
}

// Whether it is a list with an entry for each species, rather than one value for them all.
bool IsListOfValues(const v1::Parameter& parameter, const Value& value) {
  if (!value.has_list_value()) return false;
  const auto& items = value.list_value().values();
  return ComponentCount(parameter) == 1 || (!items.empty() && !items[0].has_number_value());
}

// The whole number that gave `value` when it was multiplied by `factor` and rounded. Of several it
// is the one with the most factors of two, so that rounding errors cannot pile up as a slider is
// dragged.
double BeforeRounding(double value, double factor) {
  for (int bits = 30; bits >= 0; --bits) {
    const double whole = std::ldexp(std::round(std::ldexp(value / factor, -bits)), bits);
    if (std::round(whole * factor) == value) return whole;
  }
  return value / factor;
}

// `from` and `to` are factors on the value that it has where the scale is at its default.
double Rescaled(const v1::Parameter& parameter, double value, double from, double to) {
  if (parameter.type() != v1::Parameter::TYPE_INT) return value / from * to;
  return std::round(BeforeRounding(value, from) * to);
}

Value NumberValue(double number) {
  Value value;
  value.set_number_value(number);
  return value;
}

}  // namespace

std::string_view NameIn(std::string_view key) { return key.substr(0, key.find('.')); }

std::vector<std::string> KeysOf(const v1::Model& model, const std::string& name, v1::Per per) {
  if (per == v1::PER_UNSPECIFIED) return {name};
  std::vector<std::string> keys;
  for (int i = 0; i < model.species_size(); ++i) {
    const auto below = KeysOf(model, fmt::format("{}.{}", name, i),
                              per == v1::PER_PAIR ? v1::PER_SPECIES : v1::PER_UNSPECIFIED);
    keys.insert(keys.end(), below.begin(), below.end());
  }
  return keys;
}

std::vector<std::string_view> NamesIn(std::string_view expression) {
  std::vector<std::string_view> names;
  for (const std::string_view term : Split(expression, '+')) {
    for (const std::string_view factor : Split(term, '*')) {
      if (!ParseNumber(factor) && std::ranges::count(names, factor) == 0) names.push_back(factor);
    }
  }
  return names;
}

Parameters::Parameters(const v1::Model& model, std::string_view preset) : model_(&model) {
  for (const v1::Parameter& parameter : model.parameters()) {
    values_.emplace_back(KeysOf(model, parameter.name(), parameter.per()).size());
    Set(parameter.name(), parameter.initial());
  }
  if (preset.empty()) return;
  const v1::Preset& chosen = GetNamed(model.presets(), preset, "preset");
  if (!chosen.light_version_of().empty()) *this = Parameters(model, chosen.light_version_of());
  *this = With(chosen.params());
}

Parameters Parameters::With(const Values& asked) const {
  Values changes = ScaledBy(asked);
  changes.insert(asked.begin(), asked.end());
  // In sorted order a key comes before the longer ones that refine it.
  std::set<std::string_view> keys;
  std::set<std::string_view> given;
  for (const auto& [key, value] : changes) {
    keys.insert(key);
    given.insert(NameIn(key));
  }
  Parameters changed = *this;
  for (const std::string_view key : keys) {
    try {
      changed.Set(key, changes.at(std::string(key)));
    } catch (const Error& error) {
      throw KeyError(key, error);
    }
  }

  const auto is_given = [&](std::string_view name) { return given.contains(name); };
  for (const v1::Parameter& parameter : model_->parameters()) {
    const std::string& source = parameter.follows();
    if (source.empty() || is_given(parameter.name())) continue;
    if (std::ranges::none_of(NamesIn(source), is_given)) continue;
    const double size = changed.Size(source);
    const Value value =
        NumberValue(parameter.type() == v1::Parameter::TYPE_INT ? std::ceil(size) : size);
    const std::string blame = fmt::format("{}, which follows {},", parameter.name(), source);
    changed.values_[IndexOf(parameter.name())] = {ParseValue(parameter, blame, value)};
  }
  return changed;
}

Values Parameters::ScaledBy(const Values& changes) const {
  std::set<std::string_view> given;
  for (const auto& [key, value] : changes) given.insert(NameIn(key));
  Values scaled;
  for (const v1::Parameter& scale : model_->parameters()) {
    const std::string& name = scale.name();
    if (scale.scales().empty() || !changes.contains(name)) continue;
    try {
      const double usual = ParseValue(scale, name, scale.initial())[0];
      const double from = Size(name) / usual;
      const double to = ParseValue(scale, name, changes.at(name))[0] / usual;
      for (int i = 0; i < model_->parameters_size() && from != to; ++i) {
        const v1::Parameter& target = model_->parameters(i);
        if (!scale.scales().contains(target.name()) || given.contains(target.name())) continue;
        const double power = scale.scales().at(target.name());
        auto numbers = values_[i].begin();
        for (const std::string& key : KeysOf(*model_, target.name(), target.per())) {
          scaled[key] = NumberValue(
              Rescaled(target, (*numbers++)[0], std::pow(from, power), std::pow(to, power)));
          ParseValue(target, fmt::format("{}, which changes with {},", key, name), scaled[key]);
        }
      }
    } catch (const Error& error) {
      throw KeyError(name, error);
    }
  }
  return scaled;
}

void Parameters::Set(std::string_view key, const Value& value) {
  const int index = IndexOf(NameIn(key));
  const v1::Parameter& parameter = model_->parameters(index);
  const std::vector<std::string> keys = KeysOf(*model_, parameter.name(), parameter.per());
  const auto is_below = [prefix = std::string(key) + "."](const std::string& full) {
    return (full + ".").starts_with(prefix);
  };
  const auto first = std::ranges::find_if(keys, is_below);
  if (first == keys.end()) throw Invalid("{}", UnknownName("parameter", key, keys));
  const auto count = std::ranges::count_if(keys, is_below);
  SetNested(index, std::string(key), first - keys.begin(), count,
            count > 1 ? WithListParsed(parameter, value) : value);
}

void Parameters::SetNested(int index, const std::string& key, std::size_t first, std::size_t count,
                           const Value& value) {
  const v1::Parameter& parameter = model_->parameters(index);
  if (count == 1 || !IsListOfValues(parameter, value)) {
    std::fill_n(values_[index].begin() + first, count, ParseValue(parameter, key, value));
    return;
  }
  const int species = model_->species_size();
  if (value.list_value().values_size() != species) {
    throw Invalid("{} takes one value, or a list of {} with one for each species, not a list of {}",
                  key, species, value.list_value().values_size());
  }
  for (int i = 0; i < species; ++i) {
    SetNested(index, fmt::format("{}.{}", key, i), first + i * count / species, count / species,
              value.list_value().values(i));
  }
}

Parameters Parameters::UntilReset(const Parameters& running) const {
  Parameters mixed = *this;
  for (int i = 0; i < model_->parameters_size(); ++i) {
    if (!model_->parameters(i).needs_reset() || values_[i] == running.values_[i]) continue;
    mixed.values_[i] = running.values_[i];
    for (const auto& [name, power] : model_->parameters(i).scales()) {
      mixed.values_[IndexOf(name)] = running.values_[IndexOf(name)];
    }
  }
  return mixed;
}

Values Parameters::Mutation(std::uint64_t seed) const {
  // The engine's output is fixed by the standard, unlike that of its distributions.
  std::mt19937_64 random(seed);
  constexpr std::uint64_t kNotches = 1000;
  Values mutation;
  for (const v1::Parameter& parameter : model_->parameters()) {
    if (parameter.mutate().empty()) continue;
    for (const std::string& key : KeysOf(*model_, parameter.name(), parameter.per())) {
      const auto notch = static_cast<double>(random() % (kNotches + 1));
      const double drawn =
          (parameter.mutate(0) * (kNotches - notch) + parameter.mutate(1) * notch) / kNotches;
      mutation[key].set_number_value(parameter.type() == v1::Parameter::TYPE_INT ? std::round(drawn)
                                                                                 : drawn);
    }
  }
  if (mutation.empty()) throw Invalid("the model '{}' has nothing to mutate", model_->name());
  return mutation;
}

Values Parameters::values() const {
  Values values;
  for (int i = 0; i < model_->parameters_size(); ++i) {
    const v1::Parameter& parameter = model_->parameters(i);
    auto numbers = values_[i].begin();
    for (const std::string& key : KeysOf(*model_, parameter.name(), parameter.per())) {
      values[key] = ToValue(parameter, *numbers++);
    }
  }
  return values;
}

std::vector<std::string> Parameters::NamesThatDiffer(const Parameters& other) const {
  std::vector<std::string> names;
  for (int i = 0; i < model_->parameters_size(); ++i) {
    if (values_[i] != other.values_[i]) names.push_back(model_->parameters(i).name());
  }
  return names;
}

const std::string& Parameters::Choice(std::string_view name) const {
  const int index = IndexOf(name);
  return model_->parameters(index).choices(static_cast<int>(values_[index][0][0]));
}

double Parameters::Size(std::string_view expression) const {
  return Evaluate(expression, [](const std::vector<Numbers>& values) {
    double sum = 0;
    for (const Numbers& numbers : values) sum += numbers[0];
    return sum;
  });
}

double Parameters::Reach(const google::protobuf::RepeatedPtrField<std::string>& expressions) const {
  const auto greatest = [](const std::vector<Numbers>& values) {
    double most = 0;
    for (const Numbers& numbers : values) most = std::max(most, numbers[0]);
    return most;
  };
  double reach = 0;
  for (const std::string& one : expressions) reach = std::max(reach, Evaluate(one, greatest));
  return reach;
}

std::vector<double> Parameters::SizeForEach(std::string_view expression) const {
  std::vector<double> sizes(std::max(model_->species_size(), 1));
  for (std::size_t species = 0; species < sizes.size(); ++species) {
    sizes[species] = Evaluate(expression, [&](const std::vector<Numbers>& values) {
      return values[species % values.size()][0];
    });
  }
  return sizes;
}

double Parameters::Evaluate(
    std::string_view expression,
    const std::function<double(const std::vector<Numbers>&)>& combine) const {
  const auto value_of = [&](std::string_view factor) {
    const std::optional<double> constant = ParseNumber(factor);
    return constant ? *constant : combine(values_[IndexOf(factor)]);
  };
  double sum = 0;
  for (const std::string_view term : Split(expression, '+')) {
    double product = 1;
    for (const std::string_view factor : Split(term, '*')) product *= value_of(factor);
    sum += product;
  }
  return sum;
}

std::string Parameters::Explain(std::string_view expression) const {
  std::vector<std::string> parts;
  for (const std::string_view name : NamesIn(expression)) {
    parts.push_back(fmt::format("{} = {}", name, Size(name)));
  }
  return Listed(parts);
}

std::vector<std::uint32_t> Parameters::Pack(bool look) const {
  std::vector<std::uint32_t> words;
  for (int i = 0; i < model_->parameters_size(); ++i) {
    const v1::Parameter& parameter = model_->parameters(i);
    if ((parameter.kind() == v1::Parameter::KIND_LOOK) != look) continue;
    const bool colour = parameter.type() == v1::Parameter::TYPE_COLOUR;
    const bool floats = colour || parameter.type() == v1::Parameter::TYPE_FLOAT ||
                        parameter.type() == v1::Parameter::TYPE_VECTOR;
    for (const Numbers& numbers : values_[i]) {
      for (const double number : numbers) {
        words.push_back(
            floats ? std::bit_cast<std::uint32_t>(static_cast<float>(number / (colour ? 255 : 1)))
                   : static_cast<std::uint32_t>(static_cast<std::int64_t>(number)));
      }
    }
  }
  // A buffer cannot be empty.
  if (words.empty()) words.resize(4);
  return words;
}

int Parameters::IndexOf(std::string_view name) const {
  for (int i = 0; i < model_->parameters_size(); ++i) {
    if (model_->parameters(i).name() == name) return i;
  }
  throw Invalid("{}", UnknownName("parameter", name, NamesOf(model_->parameters())));
}

}  // namespace throng::model
