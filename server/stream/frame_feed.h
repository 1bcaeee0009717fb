#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "server/base/reply.h"
#include "server/runtime/runner.h"
#include "server/stream/command_marks.h"
#include "server/stream/frame_pacer.h"
#include "server/stream/lossless_sender.h"
#include "server/stream/shared_view.h"
#include "server/stream/view_registry.h"

namespace throng::stream {

// The frames of one view. It takes a picture only when that has changed and the pacer is ready,
// so a slow client gets fewer frames, each of them fresh. Use it on the GPU thread.
class FrameFeed : public engine::Observer, public std::enable_shared_from_this<FrameFeed> {
 public:
  // `send` gets each message of each frame. `fail` is told if the feed cannot go on.
  FrameFeed(engine::Runner& runner, ViewRegistry& views, std::function<void(v1::Frame)> send,
            OnFailure fail);

  // Comes first. Throws Error for a view that is not valid, and keeps the old one.
  void SetView(const v1::View& view, std::uint64_t command_id);
  // The command is about to be applied.
  void ExpectCommand(std::uint64_t command_id);
  void Acknowledge(const Ack& ack, Clock::time_point arrived);

 private:
  // A frame from its start until it is sent.
  struct Job {
    std::shared_ptr<SharedPicture> picture;
    std::uint64_t command_id = 0;
    // As they were at the start: the view may change meanwhile.
    v1::StreamSettings settings;
    // Whether it must be sent even if it looks like the one before.
    bool owed = false;
    bool drawn = false;
    Clock::time_point drawn_at;
    std::shared_ptr<Encoding> encoding;
  };

  void OnEvent(Event event) override;

  // Does all that can be done now, and arranges to be called again.
  void Advance();
  // If it has not, Advance will be called then.
  bool HasCome(Clock::time_point time);

  // Each returns whether it got anything done.
  bool StartFrame();
  bool TakePicture();
  bool Encode();
  bool SendFrame();
  bool StartLosslessFrame();

  Seconds SendLosslessStrip(const SharedPicture& picture, const Encoding& strip, bool last);
  v1::Frame Header(const SharedPicture& picture, const Encoding& encoding,
                   Clock::time_point drawn_at) const;

  std::weak_ptr<engine::Runner> runner_;
  engine::GpuThread& thread_;
  ViewRegistry& views_;
  FrameEncoder encoder_;
  std::function<void(v1::Frame)> send_;
  OnFailure fail_;

  std::shared_ptr<SharedView> shared_view_;
  FramePacer pacer_;
  CommandMarks marks_;
  std::shared_ptr<H264Encoder> h264_;
  std::deque<Job> jobs_;
  bool failed_ = false;
  Clock::time_point alarm_ = Clock::time_point::max();

  // Of the latest frame that was started. 0 if another is owed whether or not anything changes.
  std::uint64_t version_ = 0;
  // Of the latest that was not skipped.
  std::uint64_t content_ = 0;
  std::uint64_t command_id_ = 0;
  // Whether one has been skipped since, for looking the same.
  bool skipping_ = false;

  Clock::time_point last_sent_;
  bool lossless_owed_ = false;
  std::shared_ptr<LosslessSender> lossless_;
  Clock::time_point lossless_started_;
  // 0 until its first strip is sent.
  std::uint64_t lossless_sequence_ = 0;
};

}  // namespace throng::stream
