#include <xxhash.h>

#include <cstring>
#include <vector>

#include "server/formats/checkpoint_file.h"
#include "server/simulation/archive.h"
#include "server/simulation/pointer_queue.h"
#include "server/simulation/snapshot.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

// Mutations would never get past the checksum, so it is mended.
std::string Mended(std::string file) {
  if (file.size() < sizeof(XXH64_hash_t)) return file;
  const std::size_t covered = file.size() - sizeof(XXH64_hash_t);
  const XXH64_hash_t checksum = XXH3_64bits(file.data(), covered);
  std::memcpy(&file[covered], &checksum, sizeof checksum);
  return file;
}

// Nor would they change the header much through its compression, so an input may be a bare one.
std::string AsFile(const std::string& bytes) {
  v1::Checkpoint header;
  if (!header.ParseFromString(bytes)) return bytes.size() % 8 == 0 ? bytes : Mended(bytes);
  static const std::vector<std::byte> zeros(1 << 16);
  return formats::PackCheckpoint(header, {zeros});
}

void Parse(const std::string& bytes) {
  const engine::Archive archive = engine::Unpack(AsFile(bytes), "fuzz.throng", Models());
  CheckScene(archive.header);
  if (!archive.snapshot) return;
  engine::PointerQueue pointer;
  pointer.Restore(archive.program->description(), archive.snapshot->state);
  pointer.TakeStep();
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
