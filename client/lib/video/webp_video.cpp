// libwebp's own muxer holds a whole animation in memory, so the container is written here as the
// frames come. It is a RIFF file of little-endian numbers:
//
//   RIFF size WEBP
//   VP8X  flags, width - 1, height - 1
//   ANIM  background, loop count
//   ANMF  x, y, width - 1, height - 1, milliseconds, flags, and a still picture's chunks, for
//         each frame
#include "client/lib/video/webp_video.h"

#include <fmt/format.h>
#include <webp/encode.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "client/lib/files/output_file.h"

namespace throng::client {
namespace {

constexpr float kQuality = 90;
// Of 0 to 6. Higher methods are slower, and gain little on noisy pictures.
constexpr int kMethod = 2;
// "RIFF", the size of what follows, and "WEBP".
constexpr std::size_t kFileHeaderBytes = 12;
constexpr std::size_t kVp8xChunkBytes = 18;
constexpr std::uint64_t kLargestFile = 0xFFFF'FFF6;
constexpr std::uint64_t kLongestFrameMilliseconds = 0xFF'FFFF;
constexpr std::uint32_t kAnimated = 0x02;
constexpr std::uint32_t kHasAlpha = 0x10;
constexpr std::uint32_t kNoBlending = 0x02;
constexpr std::uint32_t kOpaqueBlack = 0xFF00'0000;

std::string Number(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string Dimensions(const VideoFrame& frame) {
  return Number(frame.width - 1, 3) + Number(frame.height - 1, 3);
}

// Every payload here has an even length, and so needs no padding.
std::string Chunk(const char* tag, const std::string& payload) {
  return tag + Number(payload.size(), 4) + payload;
}

int Collect(const std::uint8_t* bytes, std::size_t count, const WebPPicture* picture) {
  static_cast<std::string*>(picture->custom_ptr)
      ->append(reinterpret_cast<const char*>(bytes), count);
  return 1;
}

// Returns a whole WebP file.
std::string EncodeStill(const VideoFrame& frame, bool transparent) {
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
    throw std::runtime_error("libwebp is of another version than Throng was built with");
  }
  config.quality = kQuality;
  config.method = kMethod;
  // The blocks' headers must fit into 512 kB, which a detailed picture beyond 4K can overrun.
  if (std::uint64_t{frame.width} * frame.height > std::uint64_t{4096} * 2304) {
    config.partition_limit = 100;
  }
  std::string file;
  picture.width = static_cast<int>(frame.width);
  picture.height = static_cast<int>(frame.height);
  picture.writer = Collect;
  picture.custom_ptr = &file;
  const auto* pixels = reinterpret_cast<const std::uint8_t*>(frame.data.data());
  const auto read = transparent ? WebPPictureImportRGBA : WebPPictureImportRGBX;
  const bool encoded =
      read(&picture, pixels, picture.width * 4) != 0 && WebPEncode(&config, &picture) != 0;
  const int error = picture.error_code;
  WebPPictureFree(&picture);
  if (!encoded) throw std::runtime_error(fmt::format("libwebp failed with error {}", error));
  return file;
}

class WebpVideo : public VideoWriter {
 public:
  WebpVideo(const std::string& path, const VideoOptions& options)
      : file_(path),
        period_milliseconds_(1000 / options.frames_per_second),
        transparent_(options.picture.transparent) {
    file_.RequireDraft();
  }

  void Encode(VideoFrame& frame) const override {
    frame.data = EncodeStill(frame, transparent_).substr(kFileHeaderBytes);
    // A still picture with alpha has this chunk, which an animation has only once.
    if (frame.data.starts_with("VP8X")) frame.data.erase(0, kVp8xChunkBytes);
  }

  void Append(const VideoFrame& encoded) override {
    if (bytes_ == 0) {
      Write(FileHeader(0));
      Write(Chunk("VP8X",
                  Number(kAnimated | (transparent_ ? kHasAlpha : 0), 4) + Dimensions(encoded)));
      Write(Chunk("ANIM", Number(transparent_ ? 0 : kOpaqueBlack, 4) + Number(0, 2)));
    }
    // Rounding the times rather than the durations keeps a long film from drifting.
    const std::uint64_t start = Milliseconds();
    periods_ += encoded.periods;
    const std::uint64_t duration = std::min(Milliseconds() - start, kLongestFrameMilliseconds);
    Write(Chunk("ANMF", Number(0, 6) + Dimensions(encoded) + Number(duration, 3) +
                            Number(kNoBlending, 1) + encoded.data));
    file_.MarkWhole();
  }

  void Commit() override {
    if (bytes_ == 0) throw std::runtime_error(file_.path() + " would have no frames");
    WriteLength(bytes_);
    file_.Commit();
  }

  std::string KeepPartial() override {
    const std::uint64_t length = file_.CutBack();
    if (length == 0) return "";
    WriteLength(length);
    return file_.CommitPartial();
  }

 private:
  static std::string FileHeader(std::uint64_t size) { return "RIFF" + Number(size, 4) + "WEBP"; }

  void WriteLength(std::uint64_t length) {
    file_.Rewind();
    file_.Write(FileHeader(length - 8));
  }

  std::uint64_t Milliseconds() const {
    return std::llround(static_cast<double>(periods_) * period_milliseconds_);
  }

  void Write(std::string_view bytes) {
    bytes_ += bytes.size();
    if (bytes_ > kLargestFile) {
      throw std::runtime_error(fmt::format(
          "{} has reached the 4 GB that WebP can hold, after {} frames; use .mp4 or numbered PNGs",
          file_.path(), periods_));
    }
    file_.Write(bytes);
  }

  OutputFile file_;
  double period_milliseconds_;
  bool transparent_;
  std::uint64_t periods_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenWebpVideo(const std::string& path, const VideoOptions& options) {
  return std::make_unique<WebpVideo>(path, options);
}

}  // namespace throng::client
