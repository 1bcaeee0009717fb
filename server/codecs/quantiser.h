#pragma once

#include <cstdint>

// Quality is on WebP's scale, from 1 to 100. H.264 has a quantiser instead, each step of which
// saves about a tenth of the bytes. These convert so that the luma PSNR stays about the same.
namespace throng::stream {

inline constexpr std::uint32_t kDefaultQuality = 80;
// That of quality 1.
inline constexpr int kCoarsestQuantiser = 38;

int QuantiserFor(std::uint32_t quality);
// The best quality that has this quantiser or a coarser one.
std::uint32_t QualityFor(int quantiser);

}  // namespace throng::stream
