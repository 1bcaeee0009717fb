#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

namespace throng::model {

using Fields = google::protobuf::RepeatedPtrField<v1::Field>;

// One number of an agent or a link, and where in its fields that is.
struct FieldColumn {
  // How GLSL reaches it from the struct, as in "trail[2].x".
  std::string member() const;
  // Its place among the words that the field's buffer has for one agent.
  std::uint32_t word() const;

  std::string name;
  const v1::Field* field = nullptr;
  // In a field that is an array.
  std::uint32_t item = 0;
  std::uint32_t component = 0;
};

// Those of the fields that last from step to step.
std::vector<FieldColumn> FieldColumnsOf(const Fields& fields);
// The same, and then "id".
std::vector<FieldColumn> FieldColumnsOf(const v1::AgentKind& kind);

}  // namespace throng::model
