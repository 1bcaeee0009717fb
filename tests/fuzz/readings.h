#pragma once

#include <string>

#include "throng/v1/scene.pb.h"

namespace throng::fuzz {

// A file's length picks how it is read, so that seeds stay ordinary files.
inline v1::Reading ReadingFor(const std::string& bytes) {
  v1::Reading reading;
  const auto moment = [&]() -> auto& { return *reading.mutable_moment(); };
  switch (bytes.size() % 8) {
    case 1:
      moment().set_string_value("last");
      break;
    case 2:
      moment().set_number_value(1);
      break;
    case 3:
      (*moment().mutable_struct_value()->mutable_fields())["frame"].set_string_value("first");
      break;
    case 4:
      reading.mutable_columns()->insert({{"x", "xcor"}, {"y", ""}});
      break;
    default:
      break;
  }
  return reading;
}

}  // namespace throng::fuzz
