#include "client/lib/video/open_video.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/video/ffmpeg_video.h"
#include "client/lib/video/looped_video.h"
#include "client/lib/video/png_sequence.h"
#include "client/lib/video/webp_video.h"

namespace throng::client {
namespace {

constexpr double kLowestRate = 0.01;
constexpr double kHighestRate = 1000;
// Browsers show a frame of 10 ms or less for 100 ms, and a GIF's times are multiples of 10 ms.
constexpr double kHighestWebpRate = 90;
constexpr double kHighestGifRate = 50;
// Unlike a still picture, a frame is held in memory whole.
constexpr std::uint32_t kLongestVideoSide = 8192;

constexpr auto kVideoFormats = std::to_array<FormatAbilities>({
    {.extension = ".webp", .alpha = true},
    {.extension = ".gif", .alpha = true},
    {.extension = ".webm", .alpha = true},
    {.extension = ".mov", .alpha = true, .sixteen_bits = true},
    {.extension = ".mp4"},
    {.extension = ".png", .alpha = true, .sixteen_bits = true, .dpi = true},
});

void CheckRate(const std::string& extension, double rate) {
  if (!(rate >= kLowestRate && rate <= kHighestRate)) {
    throw InputError(fmt::format("a video takes from {} to {} frames a second, not {}", kLowestRate,
                                 kHighestRate, rate));
  }
  const auto limit = [rate](const char* format, double highest) {
    if (rate <= highest) return;
    throw InputError(fmt::format("browsers play {} at up to {} frames a second; use .mp4 for {}",
                                 format, highest, rate));
  };
  if (extension == ".webp") limit("WebP", kHighestWebpRate);
  if (extension == ".gif") limit("GIF", kHighestGifRate);
}

}  // namespace

std::unique_ptr<VideoWriter> OpenVideo(const std::string& path, const VideoOptions& options) {
  const std::string extension = ExtensionOf(path);
  if (std::ranges::count(kVideoFormats, extension, &FormatAbilities::extension) == 0) {
    throw InputError(fmt::format(
        "'{}' is not a .webp, .gif, .webm, .mov or .mp4 file, or a pattern such as frames/%05d.png",
        path));
  }
  CheckRate(extension, options.frames_per_second);
  RefuseUnfitOptions(path, options.picture, kVideoFormats);
  if (std::max(options.width, options.height) > kLongestVideoSide) {
    throw InputError(fmt::format("a video may have up to {} pixels a side, not {}x{}",
                                 kLongestVideoSide, options.width, options.height));
  }
  const auto open = extension == ".webp"  ? OpenWebpVideo
                    : extension == ".png" ? OpenPngSequence
                                          : OpenFfmpegVideo;
  std::unique_ptr<VideoWriter> video = open(path, options);
  if (options.loop) return MakeLoop(std::move(video), path);
  return video;
}

}  // namespace throng::client
