#include "client/gateway/page_files.h"

#include <fmt/format.h>
#include <zlib.h>

#include <new>
#include <span>

#include "client/gateway/embedded_files.h"

namespace throng::gateway {
namespace {

const char* TypeOf(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".txt")) return "text/plain; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

std::string Gzip(std::span<const unsigned char> bytes) {
  constexpr int kWithGzipHeader = 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kWithGzipHeader,
                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(bytes.size());
  // With this much room, one call is sure to finish.
  std::string packed(deflateBound(&stream, stream.avail_in), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

PageFiles::PageFiles() {
  for (const auto& [name, bytes] : EmbeddedFiles()) {
    files_[fmt::format("/{}", name)] = {
        .type = TypeOf(name),
        // Weak, because it is the same with and without compression.
        .etag =
            fmt::format(R"(W/"{:x}-{:x}")", bytes.size(), crc32_z(0, bytes.data(), bytes.size())),
        .plain = {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
        .gzipped = Gzip(bytes)};
  }
}

const PageFiles::File* PageFiles::Find(std::string_view path) const {
  const auto found = files_.find(path == "/" ? "/index.html" : path);
  return found != files_.end() ? &found->second : nullptr;
}

}  // namespace throng::gateway
