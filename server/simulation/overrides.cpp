#include "server/simulation/overrides.h"

#include <iterator>

namespace throng::engine {
namespace {

template <typename Map>
void EraseCovered(Map& map, std::string_view key) {
  for (auto entry = map.begin(); entry != map.end();) {
    entry = Covers(key, entry->first) ? map.erase(entry) : std::next(entry);
  }
}

}  // namespace

bool Covers(std::string_view key, std::string_view other) {
  return other.starts_with(key) && (other.size() == key.size() || other[key.size()] == '.');
}

void Override(model::Values& values, const model::Values& overrides) {
  for (const auto& [key, value] : overrides) EraseCovered(values, key);
  values.insert(overrides.begin(), overrides.end());
}

v1::Scene WithOverrides(v1::Scene scene, const model::Values& overrides) {
  Override(*scene.mutable_params(), overrides);
  for (const auto& [key, value] : overrides)
    EraseCovered(*scene.mutable_origins(), "params." + key);
  return scene;
}

}  // namespace throng::engine
