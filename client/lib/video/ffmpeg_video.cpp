#include "client/lib/video/ffmpeg_video.h"

#include <fmt/format.h>

#include <cstdint>
#include <future>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/os/process.h"
#include "client/lib/os/programs.h"
#include "client/lib/video/ffmpeg_command.h"

namespace throng::client {
namespace {

[[noreturn]] void Fail(const std::string& path, const std::string& reason) {
  throw std::runtime_error(fmt::format("ffmpeg cannot write {}: {}", path, reason));
}

std::vector<std::string> ListEncoders(const std::string& path) {
  os::Process ffmpeg({"ffmpeg", "-loglevel", "error", "-encoders"}, os::Process::Kind::kFilter);
  ffmpeg.CloseInput();
  std::string first;
  std::vector<std::string> names;
  while (const auto line = ffmpeg.ReadLine()) {
    if (first.empty()) first = *line;
    std::string flags;
    std::string name;
    std::istringstream(*line) >> flags >> name;
    names.push_back(name);
  }
  if (const auto failure = ffmpeg.Wait()) Fail(path, first.empty() ? *failure : first);
  return names;
}

class FfmpegVideo : public VideoWriter {
 public:
  FfmpegVideo(const std::string& path, const VideoOptions& options)
      : file_(path), command_(path, options, ListEncoders(path)) {
    file_.RequireDraft();
    constexpr std::uint32_t kTrialSide = 16;
    options.width == 0 ? Try(kTrialSide, kTrialSide) : Try(options.width, options.height);
  }

  ~FfmpegVideo() override {
    if (!ffmpeg_) return;
    ffmpeg_->Kill();
    ffmpeg_->CloseInput();
  }

  v1::ImageFormat format() const override { return command_.frame_format(); }

  void Append(const VideoFrame& frame) override {
    if (!ffmpeg_) Start(frame);
    for (std::uint32_t i = 0; i < frame.periods; ++i) Send(frame);
  }

  void Commit() override {
    if (!ffmpeg_) throw std::runtime_error(file_.path() + " would have no frames");
    if (const auto failure = AwaitEnd()) Fail(file_.path(), *failure);
    file_.Commit();
  }

  // ffmpeg writes the last frames and the index only when its input ends.
  std::string KeepPartial() override { return !ffmpeg_ || AwaitEnd() ? "" : file_.CommitPartial(); }

 private:
  // An encoder that will not work, or not at this size, says so only once it has frames.
  void Try(std::uint32_t width, std::uint32_t height) {
    VideoFrame frame = {.width = width, .height = height};
    frame.data.resize(frame.RawBytes(format()));
    Start(frame);
    Send(frame);
    if (const auto failure = AwaitEnd()) Fail(file_.path(), *failure);
    ffmpeg_.reset();
    file_.CutBack();
  }

  void Start(const VideoFrame& first) {
    ffmpeg_.emplace(command_.Words(first.width, first.height, file_.draft()),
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
  FfmpegCommand command_;
  // Started by the first frame, which gives the size.
  std::optional<os::Process> ffmpeg_;
  std::shared_future<std::string> complaint_;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenFfmpegVideo(const std::string& path, const VideoOptions& options) {
  if (!os::FindOnPath("ffmpeg")) {
    throw InputError(fmt::format(
        "{} needs ffmpeg, which is not on PATH; install it, or write .webp or numbered PNGs",
        path));
  }
  return std::make_unique<FfmpegVideo>(path, options);
}

}  // namespace throng::client
