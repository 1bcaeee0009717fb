// The Python client gives ffmpeg the same options, so that the films are the same.
#include "client/lib/video/ffmpeg_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

// The best comes first.
std::vector<std::string> EncodersFor(const std::string& extension) {
  if (extension == ".gif") return {"gif"};
  if (extension == ".webm") return {"libvpx-vp9"};
  if (extension == ".mov") return {"prores_ks"};
  // Builds of ffmpeg without GPL code have OpenH264 in place of x264.
  return {"libx264", "libopenh264"};
}

std::string ChooseEncoder(const std::string& path, const std::vector<std::string>& encoders) {
  const std::vector<std::string> suitable = EncodersFor(ExtensionOf(path));
  const auto found = std::ranges::find_first_of(suitable, encoders);
  if (found != suitable.end()) return *found;
  throw InputError(
      fmt::format("{} needs an ffmpeg with {}, and the one on PATH lacks that; install another, or "
                  "write .webp or numbered PNGs",
                  path, fmt::join(suitable, " or ")));
}

// Left alone, ffmpeg would convert with the BT.601 matrix, and players assume BT.709 for HD. From
// 7.1 it takes the tags from the frames and not from its options.
std::string ToYuv(const char* pixel_format) {
  return fmt::format(
      "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format={},"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
      pixel_format);
}

// Each frame has a palette of its own. With one for the whole film, ffmpeg would hold every frame
// until it had seen the last. Its offsetting would crop solid pixels off a transparent frame.
std::string GifOptions(double frames_per_second) {
  return fmt::format(
      "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=sierra2_4a "
      "-c:v gif -gifflags -offsetting -final_delay {} -f gif",
      std::lround(100 / frames_per_second));
}

// Without bitexact, the file would have a random id.
std::string WebmOptions(bool transparent) {
  return fmt::format(
      "-vf {} -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -fflags +bitexact -f webm",
      ToYuv(transparent ? "yuva420p" : "yuv420p"));
}

// In 4:2:2 the encoder spoils the last column of an odd width.
std::string ProResOptions(bool transparent, std::uint32_t width) {
  const bool full_chroma = transparent || width % 2 != 0;
  const char* const opaque_format = full_chroma ? "yuv444p10le" : "yuv422p10le";
  return fmt::format("-vf {} -c:v prores_ks -profile:v {} -movflags +write_colr -f mov",
                     ToYuv(transparent ? "yuva444p10le" : opaque_format),
                     full_chroma ? "4444" : "hq");
}

// Players of H.264 want even sides.
std::string EvenPadding(std::uint32_t width, std::uint32_t height) {
  if (width % 2 == 0 && height % 2 == 0) return "";
  return fmt::format("format=gbrp,pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,",
                     width % 2, height % 2);
}

std::string H264Quality(const std::string& encoder, bool loop, std::uint64_t pixels) {
  // It has no constant quality, but a fixed quantiser comes close.
  if (encoder == "libopenh264") return "-qmin 20 -qmax 20";
  // At constant quality the last frames are coarser than the first, which would show at the seam.
  if (loop) return "-qp 18";
  // The encoder holds these frames in memory. Its usual 40 take several gigabytes at 8K.
  constexpr std::uint64_t kPixelsHeld = 150'000'000;
  return fmt::format("-crf 18 -rc-lookahead {}",
                     std::clamp<std::uint64_t>(kPixelsHeld / pixels, 4, 40));
}

}  // namespace

FfmpegCommand::FfmpegCommand(const std::string& path, const VideoOptions& options,
                             const std::vector<std::string>& encoders)
    : extension_(ExtensionOf(path)),
      encoder_(ChooseEncoder(path, encoders)),
      options_(options),
      frame_format_(extension_ == ".mov" && options.picture.bits != 8U ? v1::IMAGE_FORMAT_RGBA_16
                                                                       : v1::IMAGE_FORMAT_RGBA) {}

std::vector<std::string> FfmpegCommand::Words(std::uint32_t width, std::uint32_t height,
                                              const std::filesystem::path& file) const {
  const char* pixel_format = options_.picture.transparent ? "rgba" : "rgb0";
  if (frame_format_ == v1::IMAGE_FORMAT_RGBA_16) pixel_format = "rgba64le";
  std::istringstream line(fmt::format(
      "ffmpeg -nostdin -xerror -y -loglevel error -f rawvideo -pixel_format {} "
      "-video_size {}x{} -framerate {} -i pipe:0 {}",
      pixel_format, width, height, options_.frames_per_second, OutputOptions(width, height)));
  std::vector<std::string> words;
  for (std::string word; line >> word;) words.push_back(word);
  // With "file:", no name is read as an option or as another protocol.
  words.push_back("file:" + std::filesystem::absolute(file).string());
  return words;
}

std::string FfmpegCommand::OutputOptions(std::uint32_t width, std::uint32_t height) const {
  if (extension_ == ".gif") return GifOptions(options_.frames_per_second);
  if (extension_ == ".webm") return WebmOptions(options_.picture.transparent);
  if (extension_ == ".mov") return ProResOptions(options_.picture.transparent, width);
  return fmt::format("-vf {}{} -c:v {} {} -movflags +faststart -f mp4", EvenPadding(width, height),
                     ToYuv("yuv420p"), encoder_,
                     H264Quality(encoder_, options_.loop, std::uint64_t{width} * height));
}

}  // namespace throng::client
