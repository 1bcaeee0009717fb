#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace throng::client {

// Returns the keys of a map of parameters or stats, such as "speed.0", in the order in which the
// model declares them: KeysInModelOrder(simulation.stats(), model.stats()). A histogram's keys run
// from "below" through its bins to "above".
template <typename Map, typename Declarations>
std::vector<std::string> KeysInModelOrder(const Map& values, const Declarations& declarations) {
  std::vector<std::string> keys;
  keys.reserve(values.size());
  for (const auto& entry : values) keys.push_back(entry.first);
  std::ranges::sort(keys, {}, [&](std::string_view key) {
    const std::string_view name = key.substr(0, key.find('.'));
    const auto declared = std::find_if(declarations.begin(), declarations.end(),
                                       [&](const auto& entry) { return entry.name() == name; });
    const std::string_view stem = key.substr(0, key.rfind('.'));
    // Shorter ones come first, so that 2 precedes 10, and any bin precedes "above".
    return std::tuple(declared - declarations.begin(), name, stem.size(), stem,
                      !key.ends_with(".below"), key.size(), key);
  });
  return keys;
}

}  // namespace throng::client
