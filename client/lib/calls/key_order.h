#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace throng::client {

// Returns the keys of a map of parameters or stats, such as "speed.0", in the order in which the
// model declares them: KeysInModelOrder(simulation.stats(), model.stats()).
template <typename Map, typename Declarations>
std::vector<std::string> KeysInModelOrder(const Map& values, const Declarations& declarations) {
  std::vector<std::string> keys;
  keys.reserve(values.size());
  for (const auto& entry : values) keys.push_back(entry.first);
  std::ranges::sort(keys, {}, [&](std::string_view key) {
    const std::string_view name = key.substr(0, key.find('.'));
    const auto declared = std::find_if(declarations.begin(), declarations.end(),
                                       [&](const auto& entry) { return entry.name() == name; });
    // Shorter keys come first so that species 2 precedes species 10.
    return std::tuple(declared - declarations.begin(), name, key.size(), key);
  });
  return keys;
}

}  // namespace throng::client
