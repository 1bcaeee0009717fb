#include "server/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "server/base/error.h"
#include "server/formats/unpack_limits.h"

namespace throng::formats {
namespace {

constexpr std::size_t kPieceBytes = 1 << 18;

// Calls take(piece, packed bytes read so far) for each piece of the contents.
void Inflate(std::string_view bytes, const std::string& file_name, const auto& take) {
  constexpr int kGzipOnly = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipOnly) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  std::string piece(kPieceBytes, '\0');
  for (std::string_view rest = bytes;;) {
    const std::size_t offered = std::min(rest.size(), kPieceBytes);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = kPieceBytes;
    const int result = inflate(&stream, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result == Z_BUF_ERROR) throw Invalid("{} is cut short; copy it again", file_name);
    if (result != Z_OK && result != Z_STREAM_END) {
      throw Invalid("{} is damaged: {}", file_name, stream.msg ? stream.msg : zError(result));
    }
    rest.remove_prefix(offered - stream.avail_in);
    take(std::string_view(piece.data(), kPieceBytes - stream.avail_out),
         bytes.size() - rest.size());
    if (result != Z_STREAM_END) continue;
    if (rest.empty()) return;
    if (!IsGzip(rest)) {
      throw Invalid("{} is damaged: {} other bytes follow its gzip data", file_name, rest.size());
    }
    inflateReset(&stream);
  }
}

}  // namespace

bool IsGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

std::string Gunzip(std::string_view bytes, const std::string& file_name, std::uint64_t most_bytes) {
  // The size that gzip records is only the last member's, modulo 4 GiB, so it is measured first.
  std::uint64_t size = 0;
  Inflate(bytes, file_name, [&](std::string_view piece, std::size_t packed) {
    size += piece.size();
    CheckUnpackedSize(size, packed, most_bytes, file_name);
  });
  std::string contents;
  contents.reserve(size);
  Inflate(bytes, file_name, [&](std::string_view piece, std::size_t) { contents += piece; });
  return contents;
}

}  // namespace throng::formats
