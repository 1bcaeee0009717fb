#include "client/lib/video/open_video.h"

#include <fmt/format.h>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/video/mp4_video.h"
#include "client/lib/video/png_sequence.h"
#include "client/lib/video/webp_video.h"

namespace throng::client {
namespace {

constexpr double kLowestRate = 0.01;
constexpr double kHighestRate = 1000;

}  // namespace

std::unique_ptr<VideoWriter> OpenVideo(const std::string& path, double frames_per_second) {
  if (!(frames_per_second >= kLowestRate && frames_per_second <= kHighestRate)) {
    throw InputError(fmt::format("a video takes from {} to {} frames a second, not {}", kLowestRate,
                                 kHighestRate, frames_per_second));
  }
  const std::string extension = ExtensionOf(path);
  if (extension == ".webp") return OpenWebpVideo(path, frames_per_second);
  if (extension == ".mp4") return OpenMp4Video(path, frames_per_second);
  if (extension == ".png") return OpenPngSequence(path);
  throw InputError(
      fmt::format("'{}' is not a .webp or .mp4 file, or a pattern such as frames/%05d.png", path));
}

}  // namespace throng::client
