// client/python/throng/mp4_film.py gives ffmpeg the same options, so that the films are the same.
#include "client/lib/video/mp4_video.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/os/process.h"
#include "client/lib/os/programs.h"

namespace throng::client {
namespace {

using Options = std::vector<std::pair<const char*, std::string>>;

enum class Encoder { kX264, kOpenH264 };

[[noreturn]] void Fail(const std::string& path, const std::string& reason) {
  throw std::runtime_error(fmt::format("ffmpeg cannot write {}: {}", path, reason));
}

// Builds of ffmpeg without GPL code have OpenH264 in place of x264.
Encoder ChooseEncoder(const std::string& path) {
  os::Process ffmpeg({"ffmpeg", "-loglevel", "error", "-encoders"}, os::Process::Kind::kFilter);
  ffmpeg.CloseInput();
  std::string first;
  std::set<std::string> names;
  while (const auto line = ffmpeg.ReadLine()) {
    if (first.empty()) first = *line;
    std::string flags;
    std::string name;
    std::istringstream(*line) >> flags >> name;
    names.insert(name);
  }
  if (const auto failure = ffmpeg.Wait()) Fail(path, first.empty() ? *failure : first);
  if (names.contains("libx264")) return Encoder::kX264;
  if (names.contains("libopenh264")) return Encoder::kOpenH264;
  throw InputError(fmt::format(
      "{} needs an ffmpeg with libx264 or libopenh264, and the one on PATH has neither; install "
      "another, or write .webp or numbered PNGs",
      path));
}

// Left alone, ffmpeg would convert with the BT.601 matrix, and players assume BT.709 for HD. From
// 7.1 it takes the tags from the frames and not from its options.
std::string MakeFilters(const VideoFrame& frame) {
  const std::uint32_t right = frame.width % 2;
  const std::uint32_t bottom = frame.height % 2;
  std::string filters;
  if (right + bottom > 0) {
    filters =
        fmt::format("format=gbrp,pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,",
                    right, bottom);
  }
  return filters +
         "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
         "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
}

// The encoder holds these frames in memory. Its usual 40 take several gigabytes at 8K.
std::uint64_t Lookahead(const VideoFrame& frame) {
  constexpr std::uint64_t kPixelsHeld = 150'000'000;
  return std::clamp<std::uint64_t>(kPixelsHeld / frame.width / frame.height, 4, 40);
}

Options EncoderOptions(Encoder encoder, const VideoFrame& frame) {
  if (encoder == Encoder::kOpenH264) {
    // It has no constant quality, but a fixed quantiser comes close.
    return {{"-c:v", "libopenh264"}, {"-qmin", "20"}, {"-qmax", "20"}};
  }
  return {{"-c:v", "libx264"}, {"-crf", "18"}, {"-rc-lookahead", std::to_string(Lookahead(frame))}};
}

std::vector<std::string> MakeCommand(Encoder encoder, const VideoFrame& frame,
                                     double frames_per_second, const std::filesystem::path& file) {
  std::vector<std::string> command = {"ffmpeg", "-nostdin", "-xerror", "-y"};
  const auto add = [&](const Options& options) {
    for (const auto& [name, value] : options) command.insert(command.end(), {name, value});
  };
  add({{"-loglevel", "error"},
       {"-f", "rawvideo"},
       {"-pixel_format", "rgb0"},
       {"-video_size", fmt::format("{}x{}", frame.width, frame.height)},
       {"-framerate", fmt::format("{}", frames_per_second)},
       {"-i", "pipe:0"},
       {"-vf", MakeFilters(frame)}});
  add(EncoderOptions(encoder, frame));
  add({{"-movflags", "+faststart"}, {"-f", "mp4"}});
  // With "file:", no name is read as an option or as another protocol.
  command.push_back("file:" + std::filesystem::absolute(file).string());
  return command;
}

class Mp4Video : public VideoWriter {
 public:
  Mp4Video(const std::string& path, double frames_per_second)
      : file_(path), frames_per_second_(frames_per_second), encoder_(ChooseEncoder(path)) {
    file_.RequireDraft();
    constexpr std::uint32_t kSide = 16;
    Try({.width = kSide, .height = kSide, .data = std::string(std::size_t{4} * kSide * kSide, 0)});
  }

  ~Mp4Video() override {
    if (!ffmpeg_) return;
    ffmpeg_->Kill();
    ffmpeg_->CloseInput();
  }

  void Append(const VideoFrame& frame) override {
    if (!ffmpeg_) {
      // It refuses some sizes that the server draws.
      if (encoder_ == Encoder::kOpenH264) Try(frame);
      Start(frame);
    }
    for (std::uint32_t i = 0; i < frame.periods; ++i) Send(frame);
  }

  void Commit() override {
    if (!ffmpeg_) throw std::runtime_error(file_.path() + " would have no frames");
    if (const auto failure = AwaitEnd()) Fail(file_.path(), *failure);
    file_.Commit();
  }

  // An MP4 file cannot be played without the index that ffmpeg writes last.
  std::string KeepPartial() override { return !ffmpeg_ || AwaitEnd() ? "" : file_.CommitPartial(); }

 private:
  // An encoder that will not work says so only once it has frames, and then a run has begun.
  void Try(const VideoFrame& frame) {
    Start(frame);
    Send(frame);
    if (const auto failure = AwaitEnd()) Fail(file_.path(), *failure);
    ffmpeg_.reset();
    file_.CutBack();
  }

  void Start(const VideoFrame& first) {
    ffmpeg_.emplace(MakeCommand(encoder_, first, frames_per_second_, file_.draft()),
                    os::Process::Kind::kFilter);
    complaint_ = std::async(std::launch::async, [this] { return ffmpeg_->ReadFirstLine(); });
  }

  void Send(const VideoFrame& frame) {
    if (!ffmpeg_->Write(frame.data)) Fail(file_.path(), AwaitEnd().value_or("it ended early"));
  }

  // Returns why ffmpeg failed, if it did. Its last frames may take any time.
  std::optional<std::string> AwaitEnd() {
    ffmpeg_->CloseInput();
    const std::string& complaint = complaint_.get();
    std::optional<std::string> failure = ffmpeg_->Wait();
    if (failure && !complaint.empty()) failure = complaint;
    return failure;
  }

  OutputFile file_;
  double frames_per_second_;
  Encoder encoder_;
  // Started by the first frame, which gives the size.
  std::optional<os::Process> ffmpeg_;
  std::shared_future<std::string> complaint_;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenMp4Video(const std::string& path, double frames_per_second) {
  if (!os::FindOnPath("ffmpeg")) {
    throw InputError(fmt::format(
        "{} needs ffmpeg, which is not on PATH; install it, or write .webp or numbered PNGs",
        path));
  }
  return std::make_unique<Mp4Video>(path, frames_per_second);
}

}  // namespace throng::client
