#include <array>

#include "server/tables/number_array.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  constexpr std::array kScalars = {v1::DATA_TYPE_FLOAT, v1::DATA_TYPE_UINT, v1::DATA_TYPE_INT,
                                   v1::DATA_TYPE_BOOL};
  v1::Reading reading;
  if (bytes.size() % 7 == 1) reading.mutable_columns()->insert({"x", "2"});
  const formats::NumberArray numbers =
      formats::ReadNumberArray(bytes, "fuzz", kScalars[bytes.size() % 4], reading, 1 << 20);
  std::uint64_t count = 1;
  for (const std::uint64_t extent : numbers.shape) count *= extent;
  if (count == 0 || count != numbers.values.size()) std::abort();
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
