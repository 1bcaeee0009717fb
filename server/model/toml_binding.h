#pragma once

#include <google/protobuf/message.h>

#include <map>
#include <string>
#include <string_view>

namespace throng::model {

// Where each message came from, as "file:line".
using Origins = std::map<const google::protobuf::Message*, std::string>;

// Merges TOML into a message whose field names are the keys. Throws Error with the file and line.
//
// - An enum is its value's name in lower case, without the prefix.
// - A repeated field also takes a single value. Repeated messages that have a `name` can be written
//   as a table keyed by name; they keep the file's order.
// - Nested tables in a map become dotted keys.
// - Keys that the root lacks go to its field `inlined`, and `default` stands for `initial`.
void MergeToml(std::string_view text, std::string_view file, google::protobuf::Message& root,
               std::string_view inlined, Origins& origins);

}  // namespace throng::model
