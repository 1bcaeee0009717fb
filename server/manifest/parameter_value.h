#pragma once

#include <array>
#include <string_view>

#include "throng/v1/model.pb.h"

// One value of one parameter, between its form on the wire and plain numbers.
namespace throng::model {

// A bool is 0 or 1, a choice its index, and a colour three numbers from 0 to 255.
using Numbers = std::array<double, 4>;

int ComponentCount(const v1::Parameter& parameter);

// Throws Error that names `key`, the value and what would be valid.
Numbers ParseValue(const v1::Parameter& parameter, std::string_view key,
                   const google::protobuf::Value& value);

google::protobuf::Value ToValue(const v1::Parameter& parameter, const Numbers& numbers);

}  // namespace throng::model
