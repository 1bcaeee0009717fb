#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace throng::model {

// Where each message came from, as "file:line".
using Origins = std::map<const google::protobuf::Message*, std::string>;

struct TomlOptions {
  // A field of the root that takes the keys which the root lacks.
  std::string inlined;
  // Fields of the root that a file may not set.
  std::vector<std::string> hidden;
  // By the full name of a field: the values that a string may have, or the keys that a map of
  // strings may have. Those stand in the file beside the keys of the map's message.
  std::map<std::string, std::vector<std::string>> vocabularies;
  // Told the "file:line" of each key and list item, by a path such as "keyframes.0.params.decay".
  std::function<void(const std::string& path, const std::string& position)> on_key;
};

// Merges TOML into a message whose field names are the keys. Throws Error with the file and line.
//
// - An enum is its value's name in lower case, without the prefix.
// - A repeated field also takes a single value. Repeated messages that have a `name` can be written
//   as a table keyed by name; they keep the file's order.
// - Nested tables in a map become dotted keys.
// - `default` stands for `initial`.
void MergeToml(std::string_view text, std::string_view file, google::protobuf::Message& root,
               Origins& origins, const TomlOptions& options = {});

}  // namespace throng::model
