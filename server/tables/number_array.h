#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// The numbers of a table or a grid.
struct NumberArray {
  // Outermost first, and never empty or 0. That of a CSV file is {rows, columns}.
  std::vector<std::uint64_t> shape;
  // Their bits, in row-major order.
  std::vector<std::uint32_t> values;
  // What was left out, or might have been meant otherwise.
  std::vector<std::string> warnings;
};

// Reads a CSV or NumPy file as it was uploaded, as FLOAT, UINT, INT or BOOL. The reading may choose
// columns for "value", or for "x", "y", "z" and "w". Throws Error with the place.
NumberArray ReadNumberArray(std::string bytes, const std::string& file_name, v1::DataType scalar,
                            const v1::Reading& reading, std::uint64_t most_bytes);

}  // namespace throng::formats
