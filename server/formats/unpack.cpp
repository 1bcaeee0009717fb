#include "server/formats/unpack.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "server/base/error.h"
#include "server/formats/gzip.h"
#include "server/formats/npy_array.h"
#include "server/formats/npz.h"

namespace throng::formats {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  // Long or odd enough that no table's header has it.
  std::string_view mark;
  std::string_view what;
  std::string_view way_out;
  std::size_t offset = 0;
};

constexpr std::string_view kUnpack = "unpack it, or pack the table alone with gzip";
constexpr std::string_view kExport = "save the table as CSV";

constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {"1AY&SY", "packed with bzip2", kUnpack, 4},
    {"\xfd\x37zXZ", "packed with xz", kUnpack},
    {"\x28\xb5\x2f\xfd", "packed with zstd", kUnpack},
    {"7z\xbc\xaf\x27\x1c", "a 7z archive", kUnpack},
    {"Rar!\x1a\x07", "a RAR archive", kUnpack},
    {"ustar\0"sv, "a tar archive", kUnpack, 257},
    {"ustar  \0"sv, "a tar archive", kUnpack, 257},
    {"\x93NUMPY", "one NumPy array, whose columns have no names",
     "save them with numpy.savez(file, x=..., y=...)"},
    {"\xd0\xcf\x11\xe0", "a spreadsheet or another office document", kExport},
    {"PAR1\x15", "a Parquet file", kExport},
    {"ARROW1\0"sv, "an Arrow or Feather file", kExport},
    {"\x89HDF\r\n", "an HDF5 file", kExport},
    {" MAT-file", "a MATLAB file", kExport, 10},
});

void RefuseOtherFormats(std::string_view bytes, const std::string& file_name) {
  for (const OtherFormat& format : kOtherFormats) {
    if (bytes.substr(std::min(format.offset, bytes.size())).starts_with(format.mark)) {
      throw Invalid("{} is {}; {}", file_name, format.what, format.way_out);
    }
  }
}

std::string WithoutGzip(std::string bytes, const std::string& file_name, std::uint64_t most_bytes) {
  if (!IsGzip(bytes)) return bytes;
  bytes = Gunzip(bytes, file_name, most_bytes);
  // Each further layer would multiply the limit on the ratio.
  if (IsGzip(bytes) || IsZip(bytes)) {
    throw Invalid("{} is packed twice; unpack it once with gunzip", file_name);
  }
  return bytes;
}

}  // namespace

std::string Unpack(std::string bytes, const std::string& file_name, std::uint64_t most_bytes) {
  if (IsZip(bytes)) return NpzAsCsv(bytes, file_name, most_bytes);
  bytes = WithoutGzip(std::move(bytes), file_name, most_bytes);
  RefuseOtherFormats(bytes, file_name);
  return bytes;
}

std::string UnpackKeepingArray(std::string bytes, const std::string& file_name,
                               std::uint64_t most_bytes) {
  if (IsZip(bytes)) {
    std::optional<std::string> array = OnlyArrayOfNpz(bytes, file_name, most_bytes);
    return array ? std::move(*array) : NpzAsCsv(bytes, file_name, most_bytes);
  }
  bytes = WithoutGzip(std::move(bytes), file_name, most_bytes);
  if (!IsNpy(bytes)) RefuseOtherFormats(bytes, file_name);
  return bytes;
}

}  // namespace throng::formats
