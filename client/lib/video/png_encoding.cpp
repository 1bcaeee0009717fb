// Clients have zlib but not libpng, and little more is needed: after its signature, a PNG file is a
// row of chunks, each with a length, a tag, a payload and a checksum. Its numbers are big-endian.
#include "client/lib/video/png_encoding.h"

#include <zlib.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace throng::client {
namespace {

using namespace std::string_literals;

constexpr char kRgb = 2;
constexpr char kRgba = 6;
// The filter that takes from each byte the one above it.
constexpr char kUpFilter = 2;
constexpr double kMetresPerInch = 0.0254;

std::string BigEndian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string PngChunk(const char* tag, const std::string& payload) {
  const std::string body = tag + payload;
  return BigEndian(payload.size()) + body +
         BigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

std::string FilteredRows(const VideoFrame& frame, std::size_t channels, std::size_t channel_bytes) {
  const std::size_t pixel_bytes = 4 * channel_bytes;
  const std::size_t stride = frame.width * pixel_bytes;
  std::string rows;
  rows.reserve(frame.data.size() + frame.height);
  for (std::size_t pixel = 0; pixel < frame.data.size(); pixel += pixel_bytes) {
    if (pixel % stride == 0) rows += kUpFilter;
    for (std::size_t byte = 0; byte < channels * channel_bytes; ++byte) {
      // Swaps the bytes of a 16-bit number.
      const std::size_t at = pixel + (byte ^ (channel_bytes - 1));
      rows += static_cast<char>(frame.data[at] - (at < stride ? 0 : frame.data[at - stride]));
    }
  }
  return rows;
}

std::string Deflated(const std::string& bytes) {
  const auto length = static_cast<uLong>(bytes.size());
  uLongf size = compressBound(length);
  std::string packed(size, '\0');
  const int status = compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                              reinterpret_cast<const Bytef*>(bytes.data()), length);
  if (status != Z_OK) throw std::runtime_error("zlib failed: "s + zError(status));
  packed.resize(size);
  return packed;
}

}  // namespace

std::string EncodePng(const VideoFrame& frame, const PictureOptions& options) {
  const std::uint32_t bits = options.bits.value_or(8);
  const std::string header = BigEndian(frame.width) + BigEndian(frame.height) +
                             static_cast<char>(bits) + (options.transparent ? kRgba : kRgb) +
                             "\0\0\0"s;
  std::string file = "\x89PNG\r\n\x1A\n" + PngChunk("IHDR", header) +
                     PngChunk("tEXt", "throng:step\0"s + std::to_string(frame.step)) +
                     PngChunk("sRGB", "\0"s);
  if (options.dpi) {
    const std::string per_metre = BigEndian(std::lround(*options.dpi / kMetresPerInch));
    file += PngChunk("pHYs", per_metre + per_metre + '\1');
  }
  file += PngChunk("IDAT", Deflated(FilteredRows(frame, options.transparent ? 4 : 3, bits / 8)));
  return file + PngChunk("IEND", "");
}

}  // namespace throng::client
