#include "server/formats/npy_column.h"
#include "server/formats/unpack.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

constexpr std::uint64_t kMostBytes = 1 << 20;

void Parse(const std::string& bytes) {
  // Inside an .npz, mutations of an array would never get past the checksum.
  if (bytes.starts_with("\x93NUMPY")) {
    const formats::NpyColumn column(bytes, "fuzz");
    std::string text;
    for (std::size_t row = 0; row < column.rows(); ++row) column.AppendCell(row, text);
  }
  if (formats::Unpack(bytes, "fuzz", kMostBytes).size() > kMostBytes) std::abort();
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
