#include "client/lib/video/mp4_video.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "client/lib/input_error.h"
#include "client/lib/os/process.h"
#include "client/lib/output_file.h"

namespace throng::client {
namespace {

// Left alone, ffmpeg would convert with the BT.601 matrix, and players assume BT.709 for HD.
std::string MakeFilters(const VideoFrame& frame) {
  const std::uint32_t right = frame.width % 2;
  const std::uint32_t bottom = frame.height % 2;
  std::string filters;
  if (right + bottom > 0) {
    filters = fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right,
                          bottom);
  }
  return filters +
         "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p";
}

// The encoder holds these frames in memory. Its usual 40 take several gigabytes at 8K.
std::uint64_t Lookahead(const VideoFrame& frame) {
  constexpr std::uint64_t kPixelsHeld = 150'000'000;
  return std::clamp<std::uint64_t>(kPixelsHeld / frame.width / frame.height, 4, 40);
}

std::vector<std::string> MakeCommand(const VideoFrame& frame, double frames_per_second,
                                     const std::filesystem::path& file) {
  const std::vector<std::pair<const char*, std::string>> options = {
      {"-loglevel", "error"},
      {"-f", "rawvideo"},
      {"-pixel_format", "rgb0"},
      {"-video_size", fmt::format("{}x{}", frame.width, frame.height)},
      {"-framerate", fmt::format("{}", frames_per_second)},
      {"-i", "pipe:0"},
      {"-vf", MakeFilters(frame)},
      {"-c:v", "libx264"},
      {"-crf", "18"},
      {"-rc-lookahead", std::to_string(Lookahead(frame))},
      {"-colorspace", "bt709"},
      {"-color_primaries", "bt709"},
      {"-color_trc", "iec61966-2-1"},
      {"-color_range", "tv"},
      {"-movflags", "+faststart"},
      {"-f", "mp4"}};
  std::vector<std::string> command = {"ffmpeg", "-nostdin", "-xerror", "-y"};
  for (const auto& [name, value] : options) command.insert(command.end(), {name, value});
  // With "file:", no name is read as an option or as another protocol.
  command.push_back("file:" + std::filesystem::absolute(file).string());
  return command;
}

// Reads to the end. The first line gives the cause, and the others its effects.
std::string FirstLine(const os::Process& process) {
  std::string first;
  while (const auto line = process.ReadLine()) {
    if (first.empty()) first = *line;
  }
  return first;
}

class Mp4Video : public VideoWriter {
 public:
  Mp4Video(const std::string& path, double frames_per_second)
      : file_(path), frames_per_second_(frames_per_second) {
    file_.RequireDraft();
    TryFfmpeg();
  }

  ~Mp4Video() override {
    if (!ffmpeg_) return;
    ffmpeg_->Kill();
    ffmpeg_->CloseInput();
  }

  void Append(const VideoFrame& frame) override {
    if (!ffmpeg_) {
      ffmpeg_.emplace(MakeCommand(frame, frames_per_second_, file_.draft()),
                      os::Process::Kind::kFilter);
      complaint_ = std::async(std::launch::async, [this] { return FirstLine(*ffmpeg_); });
    }
    for (std::uint32_t i = 0; i < frame.periods; ++i) {
      if (!ffmpeg_->Write(frame.data)) Fail(AwaitEnd().value_or("it ended early"));
    }
  }

  void Commit() override {
    if (!ffmpeg_) throw std::runtime_error(file_.path() + " would have no frames");
    if (const auto failure = AwaitEnd()) Fail(*failure);
    file_.Commit();
  }

  // An MP4 file cannot be played without the index that ffmpeg writes last.
  std::string KeepPartial() override { return !ffmpeg_ || AwaitEnd() ? "" : file_.CommitPartial(); }

 private:
  // One that lacks the encoder says so only once it has a frame, and then a run has begun.
  void TryFfmpeg() {
    constexpr std::uint32_t kSide = 16;
    Append(
        {.width = kSide, .height = kSide, .data = std::string(std::size_t{4} * kSide * kSide, 0)});
    if (const auto failure = AwaitEnd()) Fail(*failure);
    ffmpeg_.reset();
    file_.CutBack();
  }

  // Returns why ffmpeg failed, if it did. Its last frames may take any time.
  std::optional<std::string> AwaitEnd() {
    ffmpeg_->CloseInput();
    const std::string& complaint = complaint_.get();
    std::optional<std::string> failure = ffmpeg_->Wait();
    if (failure && !complaint.empty()) failure = complaint;
    return failure;
  }

  [[noreturn]] void Fail(const std::string& reason) const {
    throw std::runtime_error(fmt::format("ffmpeg cannot write {}: {}", file_.path(), reason));
  }

  OutputFile file_;
  double frames_per_second_;
  // Started by the first frame, which gives the size.
  std::optional<os::Process> ffmpeg_;
  std::shared_future<std::string> complaint_;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenMp4Video(const std::string& path, double frames_per_second) {
  if (!os::IsInstalled("ffmpeg")) {
    throw InputError(fmt::format(
        "{} needs ffmpeg, which is not on PATH; install it, or write .webp or numbered PNGs",
        path));
  }
  return std::make_unique<Mp4Video>(path, frames_per_second);
}

}  // namespace throng::client
