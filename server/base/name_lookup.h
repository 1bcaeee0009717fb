#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/error.h"

namespace throng {

// A user's text in quotes, cut short and on one line, so that it is safe in any message.
std::string Quoted(std::string_view text);

// What messages call a client's file: short, and on one line.
std::string FileLabel(std::string_view file_name);

// "a, b, c".
std::string Listed(const std::vector<std::string>& names);

// The one of these that the name is probably a typo of, or nothing.
std::string NearestName(std::string_view name, const std::vector<std::string>& valid);

// "unknown model 'boid'; did you mean 'boids'? Valid: boids, physarum".
std::string UnknownName(std::string_view what, std::string_view name,
                        const std::vector<std::string>& valid);

template <typename Range>
std::vector<std::string> NamesOf(const Range& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(std::invoke(&Range::value_type::name, item));
  return names;
}

// The item whose `name`, a field or a method, matches. Null if none does.
template <typename Range>
const typename Range::value_type* FindNamed(const Range& items, std::string_view name) {
  const auto found = std::find_if(items.begin(), items.end(), [&](const auto& item) {
    return std::invoke(&Range::value_type::name, item) == name;
  });
  return found == items.end() ? nullptr : &*found;
}

// Like FindNamed, but throws an Error that says what would be valid.
template <typename Range>
const typename Range::value_type& GetNamed(const Range& items, std::string_view name,
                                           std::string_view what) {
  if (const auto* item = FindNamed(items, name)) return *item;
  throw Invalid("{}", UnknownName(what, name, NamesOf(items)));
}

}  // namespace throng
