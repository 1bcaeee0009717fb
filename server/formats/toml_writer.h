#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace throng::formats {

// Writes what model::MergeToml reads. Numbers read back exactly, and maps are sorted by key.
std::string ToToml(const google::protobuf::Message& message);
// The same as one inline table.
std::string ToInlineToml(const google::protobuf::Message& message);

}  // namespace throng::formats
