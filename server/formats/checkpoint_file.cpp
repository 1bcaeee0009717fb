#include "server/formats/checkpoint_file.h"

#include <xxhash.h>
#include <zstd.h>

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "server/formats/client_paths.h"

namespace throng::formats {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie");

// As in PNG, the first and last bytes show a transfer that treated the file as text.
constexpr std::string_view kMagic = "\x89THRONG\n";
constexpr std::uint32_t kLargestHeader = 48 << 20;
// State is mostly floats, on which higher levels gain little.
constexpr int kCompressionLevel = 1;

struct Preamble {
  std::array<char, 8> magic{};
  std::uint32_t version = kCheckpointVersion;
  std::uint32_t header_bytes = 0;
  std::uint64_t file_bytes = 0;
};
static_assert(sizeof(Preamble) == 24);

using Checksum = XXH64_hash_t;

template <typename T>
T ValueAt(std::string_view bytes, std::size_t offset) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

void Compress(ZSTD_CCtx& packer, std::span<const std::byte> bytes, ZSTD_EndDirective mode,
              std::string& file) {
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  std::string block(ZSTD_CStreamOutSize(), '\0');
  for (bool done = false; !done;) {
    ZSTD_outBuffer out{block.data(), block.size(), 0};
    const std::size_t left = ZSTD_compressStream2(&packer, &out, &in, mode);
    if (ZSTD_isError(left) != 0) throw std::runtime_error(ZSTD_getErrorName(left));
    file.append(block.data(), out.pos);
    done = mode == ZSTD_e_end ? left == 0 : in.pos == in.size;
  }
}

Preamble CheckedPreamble(std::string_view bytes, const std::string& file_name) {
  if (bytes.empty()) throw DamagedFile(file_name, "is empty");
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
    throw DamagedFile(file_name, "is not a Throng checkpoint, or its first bytes are damaged");
  }
  if (bytes.size() < sizeof(Preamble) + sizeof(Checksum)) {
    throw DamagedFile(file_name, fmt::format("is truncated: it has only {} bytes", bytes.size()));
  }
  const auto preamble = ValueAt<Preamble>(bytes, 0);
  const std::size_t covered = bytes.size() - sizeof(Checksum);
  const bool intact = XXH3_64bits(bytes.data(), covered) == ValueAt<Checksum>(bytes, covered);
  if (preamble.version > kCheckpointVersion) {
    const std::string problem =
        fmt::format("has format version {}, which is newer than this Throng's {}", preamble.version,
                    kCheckpointVersion);
    if (intact) throw Invalid("{} {}; upgrade the server", file_name, problem);
    throw DamagedFile(file_name, problem + ", or else it is corrupt");
  }
  if (!intact && bytes.size() < preamble.file_bytes) {
    throw DamagedFile(file_name, fmt::format("is truncated: it has {} of its {} bytes",
                                             bytes.size(), preamble.file_bytes));
  }
  if (!intact) throw DamagedFile(file_name, "is corrupt: its checksum does not match");
  return preamble;
}

}  // namespace

std::string PackCheckpoint(const v1::Checkpoint& header,
                           const std::vector<std::span<const std::byte>>& arrays) {
  const std::string head = header.SerializeAsString();
  if (head.size() > kLargestHeader) {
    throw Error(Error::Code::kTooLarge, "the scene takes {} MiB, and a checkpoint holds at most {}",
                head.size() >> 20, kLargestHeader >> 20);
  }
  const std::shared_ptr<ZSTD_CCtx> packer(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  std::string file(sizeof(Preamble), '\0');
  Compress(*packer, std::as_bytes(std::span(head)), ZSTD_e_continue, file);
  for (const auto array : arrays) Compress(*packer, array, ZSTD_e_continue, file);
  Compress(*packer, {}, ZSTD_e_end, file);

  Preamble preamble{.header_bytes = static_cast<std::uint32_t>(head.size()),
                    .file_bytes = file.size() + sizeof(Checksum)};
  kMagic.copy(preamble.magic.data(), kMagic.size());
  std::memcpy(file.data(), &preamble, sizeof preamble);
  const Checksum checksum = XXH3_64bits(file.data(), file.size());
  file.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  return file;
}

CheckpointReader::CheckpointReader(std::string_view bytes, std::string file_name,
                                   const std::string& folder)
    : file_name_(std::move(file_name)), unpacker_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  const Preamble preamble = CheckedPreamble(bytes, file_name_);
  if (preamble.header_bytes > kLargestHeader) {
    throw DamagedFile(file_name_, "is corrupt: its header is too large");
  }
  packed_ = bytes.substr(sizeof(Preamble), bytes.size() - sizeof(Preamble) - sizeof(Checksum));
  std::string head(preamble.header_bytes, '\0');
  Read(std::as_writable_bytes(std::span(head)));
  if (!header_.ParseFromString(head)) {
    throw DamagedFile(file_name_, "is corrupt: its header cannot be read");
  }
  MakePathsAbsolute(header_, folder);
}

void CheckpointReader::Read(std::span<std::byte> array) {
  ZSTD_outBuffer out{array.data(), array.size(), 0};
  while (out.pos < out.size) {
    ZSTD_inBuffer in{packed_.data(), packed_.size(), 0};
    const std::size_t before = out.pos;
    const std::size_t result = ZSTD_decompressStream(unpacker_.get(), &out, &in);
    if (ZSTD_isError(result) != 0 || (in.pos == 0 && out.pos == before)) {
      throw DamagedFile(file_name_, "is corrupt: its contents cannot be unpacked");
    }
    packed_.remove_prefix(in.pos);
  }
}

}  // namespace throng::formats
