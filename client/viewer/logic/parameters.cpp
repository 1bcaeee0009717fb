#include "client/viewer/logic/parameters.h"

#include <QRegularExpression>
#include <QString>
#include <algorithm>
#include <cmath>

namespace throng::viewer {
namespace {

int Depth(const std::string& key) { return static_cast<int>(std::ranges::count(key, '.')); }

// Gives a value to every full key at or below `key`. A list has an entry for each species, unless
// it is itself one vector.
void Spread(const v1::Model& model, const v1::Parameter& parameter, const std::string& key,
            const Value& value, Values& values) {
  const int full_depth = parameter.per() == v1::PER_PAIR      ? 2
                         : parameter.per() == v1::PER_SPECIES ? 1
                                                              : 0;
  if (Depth(key) >= full_depth) {
    values[key] = value;
    return;
  }
  const auto& items = value.list_value().values();
  const bool has_components = parameter.type() == v1::Parameter::TYPE_VECTOR ||
                              parameter.type() == v1::Parameter::TYPE_COLOUR;
  const bool by_species =
      items.size() == model.species_size() && !(has_components && items[0].has_number_value());
  for (int species = 0; species < model.species_size(); ++species) {
    Spread(model, parameter, key + '.' + std::to_string(species),
           by_species ? items[species] : value, values);
  }
}

// Whether setting the key also sets that parameter, by way of `follows`, `scales` or both.
bool Follows(const v1::Model& model, const v1::Parameter& parameter, const std::string& key) {
  static const QRegularExpression kOperators("[ +*]+");
  const v1::Parameter* given = FindParameter(model, key);
  if (given == nullptr) return false;
  const auto is_set = [&](const QString& name) {
    return name.toStdString() == given->name() || given->scales().contains(name.toStdString());
  };
  return given->scales().contains(parameter.name()) ||
         std::ranges::any_of(QString::fromStdString(parameter.follows()).split(kOperators), is_set);
}

}  // namespace

std::string NameOfKey(const std::string& key) { return key.substr(0, key.find('.')); }

std::vector<std::string> KeysOf(const v1::Model& model, const std::string& name, v1::Per per) {
  if (per == v1::PER_UNSPECIFIED) return {name};
  std::vector<std::string> keys;
  for (int species = 0; species < model.species_size(); ++species) {
    const auto below = KeysOf(model, name + '.' + std::to_string(species),
                              per == v1::PER_PAIR ? v1::PER_SPECIES : v1::PER_UNSPECIFIED);
    keys.insert(keys.end(), below.begin(), below.end());
  }
  return keys;
}

const v1::Parameter* FindParameter(const v1::Model& model, const std::string& key) {
  const auto found = std::ranges::find(model.parameters(), NameOfKey(key), &v1::Parameter::name);
  return found == model.parameters().end() ? nullptr : &*found;
}

bool Same(const Value& a, const Value& b) {
  if (a.kind_case() != b.kind_case()) return false;
  if (a.has_list_value()) {
    return std::ranges::equal(a.list_value().values(), b.list_value().values(), Same);
  }
  // Counts go beyond what a float holds exactly.
  const auto seen = [](double number) {
    return number == std::round(number) ? number : static_cast<float>(number);
  };
  return seen(a.number_value()) == seen(b.number_value()) && a.bool_value() == b.bool_value() &&
         a.string_value() == b.string_value();
}

std::vector<std::string> KeysTouchedBy(const v1::Model& model, const v1::ParameterChange& change) {
  std::vector<std::string> touched;
  for (const v1::Parameter& parameter : model.parameters()) {
    for (const std::string& key : KeysOf(model, parameter.name(), parameter.per())) {
      const auto touches = [&](const auto& given) {
        return (key + '.').starts_with(given.first + '.') || Follows(model, parameter, given.first);
      };
      if (!change.preset().empty() ||
          std::any_of(change.params().begin(), change.params().end(), touches)) {
        touched.push_back(key);
      }
    }
  }
  return touched;
}

Values PresetValues(const v1::Model& model, const std::string& preset) {
  // In sorted order a key comes before the longer ones that refine it.
  Values given;
  const auto found = std::ranges::find(model.presets(), preset, &v1::Preset::name);
  if (found != model.presets().end()) given = {found->params().begin(), found->params().end()};

  Values values;
  for (const v1::Parameter& parameter : model.parameters()) {
    const auto leads = [&](const auto& entry) { return Follows(model, parameter, entry.first); };
    if (std::ranges::none_of(given, leads)) {
      Spread(model, parameter, parameter.name(), parameter.initial(), values);
    }
    for (const auto& [key, value] : given) {
      if (NameOfKey(key) == parameter.name()) Spread(model, parameter, key, value, values);
    }
  }
  return values;
}

bool NeedsReset(const v1::Model& model, const std::string& key) {
  const v1::Parameter* parameter = FindParameter(model, key);
  return parameter != nullptr && parameter->needs_reset();
}

Values ChangedValues(const v1::Model& model, const v1::Simulation& simulation, const Values& base) {
  v1::ParameterChange change;
  for (const auto& [key, value] : simulation.params()) {
    if (!base.contains(key) || !Same(base.at(key), value)) (*change.mutable_params())[key] = value;
  }
  Values changed;
  for (const std::string& key : KeysTouchedBy(model, change)) {
    if (simulation.params().contains(key)) changed[key] = simulation.params().at(key);
  }
  return changed;
}

Values ChangedSince(const v1::Model& model, const v1::Simulation& simulation,
                    const Origin& origin) {
  const auto& opened = origin.opened.params();
  Values changed = ChangedValues(model, simulation, {opened.begin(), opened.end()});
  std::erase_if(
      changed, [&](const auto& entry) { return origin.animated.contains(NameOfKey(entry.first)); });
  return changed;
}

}  // namespace throng::viewer
