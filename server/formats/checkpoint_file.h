#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/error.h"
#include "throng/v1/checkpoint.pb.h"

struct ZSTD_DCtx_s;

// The container of a .throng file, as docs/scenes.md lays it out.
namespace throng::formats {

inline constexpr std::uint32_t kCheckpointVersion = 1;

// The bytes are not those that were saved, as opposed to being of no use to this server.
class DamagedFile : public Error {
 public:
  DamagedFile(std::string_view file_name, std::string_view problem)
      : Error(Code::kInvalid, "{} {}", file_name, problem) {}
};

std::string PackCheckpoint(const v1::Checkpoint& header,
                           const std::vector<std::span<const std::byte>>& arrays);

// Unpacks only as much as it is asked for, so a small file cannot make it take much memory.
class CheckpointReader {
 public:
  // Checks the whole file and reads its header. Throws Error. The bytes must outlive it.
  // Paths in the header are taken to start from the `folder` of the file.
  CheckpointReader(std::string_view bytes, std::string file_name, const std::string& folder = {});

  const v1::Checkpoint& header() const { return header_; }

  // Fills `array` with what comes next. Throws DamagedFile if the file ends first.
  void Read(std::span<std::byte> array);

 private:
  std::string file_name_;
  std::string_view packed_;
  std::shared_ptr<ZSTD_DCtx_s> unpacker_;
  v1::Checkpoint header_;
};

}  // namespace throng::formats
