#pragma once

#include <cstdint>
#include <string>

#include "server/base/error.h"

namespace throng::formats {

// Throws Error with kTooLarge if `unpacked` is past `most_bytes`, or past both 256 MiB and 100
// times `packed`. Without the second limit, a few megabytes could take all of a server's memory.
inline void CheckUnpackedSize(std::uint64_t unpacked, std::uint64_t packed,
                              std::uint64_t most_bytes, const std::string& file_name) {
  constexpr std::uint64_t kAnyRatioUpTo = std::uint64_t{256} << 20;
  constexpr std::uint64_t kHighestRatio = 100;
  if (unpacked > most_bytes) {
    throw Error(Error::Code::kTooLarge, "{} unpacks to more than this server's limit of {} MiB",
                file_name, most_bytes >> 20);
  }
  if (unpacked > kAnyRatioUpTo && unpacked > kHighestRatio * packed) {
    throw Error(Error::Code::kTooLarge,
                "{} unpacks to more than {} MiB and over {} times its size, which is the limit for "
                "a compressed file; give it uncompressed",
                file_name, kAnyRatioUpTo >> 20, kHighestRatio);
  }
}

}  // namespace throng::formats
