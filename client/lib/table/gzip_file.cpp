#include "client/lib/table/gzip_file.h"

#include <array>
#include <new>
#include <stdexcept>
#include <utility>

namespace throng::client {
namespace {

// About as much text as a full disk takes from the end of a partial file.
constexpr std::size_t kPieceBytes = 64 << 10;
// zlib's largest window, plus 16 to ask for gzip.
constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr int kMemoryLevel = 8;

std::string Deflate(z_stream& stream, std::string_view bytes, int flush) {
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string packed;
  std::array<char, 16 << 10> buffer{};
  do {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = static_cast<uInt>(buffer.size());
    deflate(&stream, flush);
    packed.append(buffer.data(), buffer.size() - stream.avail_out);
  } while (stream.avail_out == 0);
  return packed;
}

// The bytes that would end the stream now. The stream itself can go on.
std::string TrailerOf(z_stream& stream) {
  z_stream copy{};
  if (deflateCopy(&copy, &stream) != Z_OK) throw std::bad_alloc();
  std::string trailer = Deflate(copy, "", Z_FINISH);
  deflateEnd(&copy);
  return trailer;
}

}  // namespace

// The simulation waits for the compressor, and digits gain little from a slower one.
GzipFile::GzipFile(const std::string& path) : file_(path) {
  if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindowBits, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipFile::~GzipFile() { deflateEnd(&stream_); }

// The pieces depend only on the text and its marks, so a broken link changes no byte.
void GzipFile::Write(std::string_view bytes) {
  waiting_ += bytes;
  if (waiting_.size() <= kPieceBytes) return;
  CompressWholePart();
  std::string_view rest = waiting_;
  for (; rest.size() > kPieceBytes; rest.remove_prefix(kPieceBytes)) {
    file_.Write(Deflate(stream_, rest.substr(0, kPieceBytes), Z_NO_FLUSH));
  }
  waiting_.erase(0, waiting_.size() - rest.size());
}

void GzipFile::CompressWholePart() {
  const std::size_t size = std::exchange(whole_bytes_, 0);
  if (size == 0) return;
  file_.Write(Deflate(stream_, std::string_view(waiting_).substr(0, size), Z_SYNC_FLUSH));
  waiting_.erase(0, size);
  std::string trailer = TrailerOf(stream_);
  file_.MarkWholeBefore(trailer);
  trailer_ = std::move(trailer);
}

void GzipFile::Commit() {
  CompressWholePart();
  file_.Write(Deflate(stream_, std::exchange(waiting_, {}), Z_FINISH));
  file_.Commit();
}

std::string GzipFile::KeepPartial() {
  // A pipe cannot take anything back, so its reader gets all that was written.
  if (file_.draft().empty()) {
    Commit();
    return "";
  }
  try {
    CompressWholePart();
  } catch (const std::runtime_error&) {
    // The disk is full, and an earlier mark must do.
    if (trailer_.empty()) throw;
  }
  if (trailer_.empty()) return "";
  file_.CutBack();
  file_.Write(trailer_);
  return file_.CommitPartial();
}

}  // namespace throng::client
