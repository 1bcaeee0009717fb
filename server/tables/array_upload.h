#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "server/base/error.h"
#include "server/formats/unpack.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// A file of numbers or links as an .npy file, or else as the bytes of a table. Throws Error, also
// if the reading asks for more than columns.
inline std::string UnpackArrayOrTable(std::string bytes, const std::string& file_name,
                                      const v1::Reading& reading, std::uint64_t most_bytes) {
  if (reading.fit()) throw Invalid("{}: only points can be fitted to the world", file_name);
  if (reading.has_moment()) {
    throw Invalid("{}: a moment can be taken only from agents or points", file_name);
  }
  // Only a table has columns to choose from.
  return reading.columns().empty() ? UnpackKeepingArray(std::move(bytes), file_name, most_bytes)
                                   : Unpack(std::move(bytes), file_name, most_bytes);
}

}  // namespace throng::formats
