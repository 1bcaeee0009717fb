#include <zlib.h>

#include <algorithm>
#include <vector>

#include "server/formats/png_text.h"
#include "server/pictures/picture_file.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

std::uint32_t BigEndianAt(const std::string& bytes, std::size_t place) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(place, 4)) value = value << 8 | static_cast<Bytef>(byte);
  return value;
}

// Mutations would never get past a PNG chunk's checksum, so those are mended.
std::string Mended(std::string png) {
  for (std::size_t chunk = 8; chunk + 12 <= png.size();) {
    const std::size_t length = BigEndianAt(png, chunk);
    if (chunk + 12 + length > png.size()) break;
    const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(&png[chunk + 4]), length + 4);
    for (int i = 0; i < 4; ++i)
      png[chunk + 8 + length + i] = static_cast<char>(sum >> (24 - 8 * i));
    chunk += 12 + length;
  }
  return png;
}

void Parse(const std::string& bytes) {
  const std::string file = formats::IsPng(bytes) ? Mended(bytes) : bytes;
  if (formats::IsPng(file)) formats::FindPngText(file, "scene", 1 << 20, "fuzz.png");
  formats::LooksLikeImage(file, "fuzz");

  const auto kind = static_cast<formats::Bitmap::Kind>(file.size() % 3);
  const formats::Bitmap bitmap = formats::DecodePicture(file, kind, "fuzz");
  std::vector<float> texels(bitmap.channels() * 13 * 7);
  formats::Resample(bitmap, 13, 7, texels);
  if (!std::ranges::all_of(texels, [](float value) { return value >= 0 && value <= 1.001; })) {
    std::abort();
  }
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
