#include "server/formats/npy_array.h"
#include "server/formats/unpack.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

constexpr std::uint64_t kMostBytes = 1 << 20;

void Parse(const std::string& bytes) {
  // Inside an .npz, mutations of an array would never get past the checksum.
  if (formats::IsNpy(bytes)) {
    const formats::NpyArray array(bytes, "fuzz");
    std::string text;
    for (std::size_t index = 0; index < array.size(); ++index) array.AppendCell(index, text);
  }
  if (formats::Unpack(bytes, "fuzz", kMostBytes).size() > kMostBytes) std::abort();
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
