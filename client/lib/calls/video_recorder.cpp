#include "client/lib/calls/video_recorder.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>

#include "client/lib/calls/saving.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

using PictureStream = ResponseStream<v1::RenderImageResponse>;

constexpr std::size_t kBytesUnderWay = 256 << 20;
constexpr unsigned kMostThreads = 8;

VideoFrame Receive(PictureStream& stream, v1::ImageFormat format) {
  const bool raw = IsRaw(format);
  VideoFrame frame;
  while (const auto piece = stream.Next()) {
    frame.width = piece->width();
    frame.height = piece->height();
    frame.step = piece->step();
    if (raw) frame.data.reserve(frame.RawBytes(format));
    frame.data += piece->data();
  }
  const std::size_t bytes = frame.RawBytes(format);
  if (bytes == 0 || (raw && frame.data.size() != bytes)) {
    throw std::runtime_error("the server sent a picture of the wrong size");
  }
  return frame;
}

}  // namespace

VideoRecorder::VideoRecorder(const Remote& remote, const std::string& simulation,
                             const v1::View& view, const PictureOptions& options,
                             const std::string& path, VideoWriter& writer)
    : remote_(remote),
      writer_(writer),
      request_(PictureRequest(simulation, view, options, writer.format())) {
  request_.set_folder(AbsolutePath(std::filesystem::path(path).parent_path()));
}

void VideoRecorder::Check() const { CheckPicture(remote_, request_); }

void VideoRecorder::Capture() {
  if (depth_ == 0) return CaptureFirst();
  AwaitAllBut(depth_ - 1);
  auto stream = std::make_shared<PictureStream>(remote_, &Stub::RenderImage, request_);
  // A frame that a link has swallowed can be drawn again only while the simulation stands still.
  if (!remote_.is_private()) {
    return Deliver(
        [frame = Receive(*stream, writer_.format())]() mutable { return std::move(frame); });
  }
  // The server answers no sooner than it has drawn the picture.
  stream->AwaitStart();
  Deliver([stream = std::move(stream), format = writer_.format()] {
    try {
      return Receive(*stream, format);
    } catch (const Outage& outage) {
      // It is too late to try again.
      throw std::runtime_error(outage.what());
    }
  });
}

void VideoRecorder::Deliver(std::function<VideoFrame()> receive) {
  // The task takes its arguments by value, so that a finished one holds on to nothing.
  const auto deliver = [&writer = writer_](std::function<VideoFrame()> source,
                                           std::shared_future<void> previous) {
    VideoFrame frame = source();
    writer.Encode(frame);
    if (previous.valid()) previous.get();
    writer.Append(frame);
  };
  under_way_.emplace_back(
      std::async(std::launch::async, deliver, std::move(receive),
                 under_way_.empty() ? std::shared_future<void>() : under_way_.back()));
}

void VideoRecorder::Finish() { AwaitAllBut(0); }

// Done in full, so that a bad camera shows before the first step.
void VideoRecorder::CaptureFirst() {
  PictureStream stream(remote_, &Stub::RenderImage, request_);
  VideoFrame frame = Receive(stream, writer_.format());
  // The default size follows the world's, which a reset may change.
  request_.mutable_view()->set_width(frame.width);
  request_.mutable_view()->set_height(frame.height);
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 2U, kMostThreads);
  depth_ =
      std::clamp<std::size_t>(kBytesUnderWay / frame.RawBytes(writer_.format()), 2, threads + 1);
  writer_.Add(std::move(frame));
}

void VideoRecorder::AwaitAllBut(std::size_t count) {
  for (; under_way_.size() > count; under_way_.pop_front()) under_way_.front().get();
}

}  // namespace throng::client
