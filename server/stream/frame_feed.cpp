#include "server/stream/frame_feed.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"
#include "server/core/lens.h"
#include "server/runtime/weak.h"

namespace throng::stream {
namespace {

constexpr std::size_t kFullMessageBytes = 1 << 20;
// How long a picture must stand before it is sent exactly. Between slow steps that would flicker.
constexpr Seconds kPausedSettling{0.2};
constexpr Seconds kRunningSettling{1.5};

// Sends the coded data in messages that stock clients accept.
void SendInPieces(const v1::Frame& header, const Encoding& encoding, bool complete,
                  const std::function<void(v1::Frame)>& send) {
  v1::Frame message = header;
  for (const v1::Strip& strip : encoding.strips) {
    if (message.ByteSizeLong() >= kFullMessageBytes) send(std::exchange(message, header));
    *message.add_strips() = strip;
  }
  for (std::size_t at = 0; at < encoding.h264.bytes.size(); at += kFullMessageBytes) {
    if (at > 0) send(std::exchange(message, header));
    message.set_h264(encoding.h264.bytes.substr(at, kFullMessageBytes));
  }
  message.set_complete(complete);
  counters.frame_bytes_sent += encoding.bytes();
  if (complete) ++counters.frames_sent;
  send(std::move(message));
}

}  // namespace

FrameFeed::FrameFeed(engine::Runner& runner, ViewRegistry& views,
                     std::function<void(v1::Frame)> send, OnFailure fail)
    : runner_(runner.weak_from_this()),
      thread_(runner.thread()),
      views_(views),
      encoder_(views.encoders(), thread_),
      send_(std::move(send)),
      fail_(std::move(fail)) {}

void FrameFeed::SetView(const v1::View& view, std::uint64_t command_id) {
  const auto runner = runner_.lock();
  if (!runner) return;
  CheckStreamSettings(view);
  const v1::View resolved = engine::Resolved(view, runner->simulation().sizes().world);
  const std::shared_ptr<SharedView> shared_view = views_.SharedViewFor(*runner, view, shared_view_);
  if (shared_view != shared_view_) {
    if (shared_view_) shared_view_->observers().Remove(*this);
    shared_view_ = shared_view;
    shared_view_->observers().Add(shared_from_this());
    marks_.Renumber(shared_view_->version());
  }
  marks_.Add(command_id, shared_view_->version());
  pacer_.SetView(resolved, Clock::now());
  version_ = 0;
  lossless_.reset();
  Advance();
}

void FrameFeed::ExpectCommand(std::uint64_t command_id) {
  if (shared_view_->running()) {
    marks_.AddForNextStep(command_id);
  } else {
    marks_.Add(command_id, shared_view_->version() + 1);
  }
}

void FrameFeed::Acknowledge(const Ack& ack, Clock::time_point arrived) {
  pacer_.Acknowledged(ack, arrived);
  Advance();
}

void FrameFeed::OnEvent(Event event) {
  if (event == Event::kStepped || !shared_view_->running()) marks_.Stepped(shared_view_->version());
  // The last frame must name the step where the simulation stopped.
  if (!shared_view_->running() && std::exchange(skipping_, false)) version_ = 0;
  Advance();
}

void FrameFeed::Advance() {
  const auto runner = runner_.lock();
  if (!runner || failed_) return;
  try {
    while (SendFrame() || TakePicture() || Encode() || StartLosslessFrame() || StartFrame()) {
    }
  } catch (const std::exception& failure) {
    failed_ = true;
    fail_(failure);
  }
}

bool FrameFeed::HasCome(Clock::time_point time) {
  if (time <= Clock::now()) return true;
  if (time < alarm_) {
    alarm_ = time;
    thread_.PostAt(time, [feed = weak_from_this(), time] {
      const auto self = feed.lock();
      if (!self) return;
      if (self->alarm_ == time) self->alarm_ = Clock::time_point::max();
      self->Advance();
    });
  }
  return false;
}

bool FrameFeed::StartFrame() {
  if (version_ == shared_view_->version() || (!jobs_.empty() && !jobs_.back().drawn)) return false;
  const std::optional<Clock::time_point> start = pacer_.NextStart();
  if (!start || !HasCome(*start)) return false;

  const v1::StreamSettings settings = pacer_.Settings();
  std::shared_ptr<SharedPicture> picture =
      shared_view_->Recent(version_, Seconds(1 / settings.frame_rate()));
  const bool borrowed = picture != nullptr;
  if (!borrowed) {
    if (!HasCome(shared_view_->NextTurn())) return false;
    picture = shared_view_->Draw(settings.frame_rate());
  }
  pacer_.Started(Clock::now());
  // Views at one rate fall into step, so that none has to make do with an old picture.
  if (borrowed && picture->frame_rate == settings.frame_rate()) pacer_.Align(picture->started);

  jobs_.push_back({.picture = picture,
                   .command_id = marks_.ShownBy(picture->version),
                   .settings = settings,
                   .owed = version_ == 0});
  version_ = picture->version;
  if (!picture->ready.reached()) picture->ready.Then(engine::Weakly(this, &FrameFeed::Advance));
  return true;
}

bool FrameFeed::TakePicture() {
  if (jobs_.empty()) return false;
  Job& job = jobs_.back();
  if (job.drawn || !job.picture->ready.reached()) return false;
  skipping_ = shared_view_->running() && !job.owed && job.picture->content == content_ &&
              job.command_id == command_id_;
  if (skipping_) {
    pacer_.Skipped();
    jobs_.pop_back();
    return true;
  }
  job.drawn = true;
  job.drawn_at = Clock::now();
  content_ = job.picture->content;
  command_id_ = job.command_id;
  lossless_.reset();
  return true;
}

bool FrameFeed::Encode() {
  const auto job = std::ranges::find(jobs_, nullptr, &Job::encoding);
  if (job == jobs_.end() || !job->drawn) return false;
  if (job->settings.codec() == v1::CODEC_WEBP) {
    job->encoding = job->picture->Webp(encoder_, job->settings);
  } else {
    if (job != jobs_.begin()) return false;
    if (!h264_) h264_ = std::make_shared<H264Encoder>();
    job->encoding = encoder_.H264(job->picture->image, job->settings, h264_);
  }
  OneTimeEvent& done = job->encoding->done;
  if (!done.reached()) done.Then(engine::Weakly(this, &FrameFeed::Advance));
  return true;
}

bool FrameFeed::SendFrame() {
  if (jobs_.empty() || !jobs_.front().encoding || !jobs_.front().encoding->done.reached()) {
    return false;
  }
  const Job job = std::move(jobs_.front());
  jobs_.pop_front();
  const Encoding& encoding = *job.encoding;
  if (encoding.failure) std::rethrow_exception(encoding.failure);

  last_sent_ = Clock::now();
  lossless_owed_ = true;
  v1::Frame header = Header(*job.picture, encoding, job.drawn_at);
  header.set_command_id(job.command_id);
  *header.mutable_settings() = job.settings;
  header.set_sequence(pacer_.Sent({.settings = job.settings,
                                   .bytes = encoding.bytes(),
                                   .encode_time = encoding.time,
                                   .key = encoding.h264.key,
                                   .shared = encoding.takers > 1},
                                  last_sent_));
  SendInPieces(header, encoding, /*complete=*/true, send_);
  return true;
}

bool FrameFeed::StartLosslessFrame() {
  const bool standing = version_ == shared_view_->version() || (skipping_ && version_ != 0);
  if (!lossless_owed_ || !standing || !jobs_.empty() || !pacer_.NextStart()) return false;
  if (!HasCome(After(last_sent_, shared_view_->running() ? kRunningSettling : kPausedSettling))) {
    return false;
  }
  lossless_owed_ = false;
  std::shared_ptr<SharedPicture> picture;
  try {
    picture = shared_view_->DrawExact();
  } catch (const Error&) {
    // It takes more memory than a lossy frame, and the stream is fine without it.
    return false;
  }
  lossless_started_ = Clock::now();
  lossless_sequence_ = 0;
  lossless_ = std::make_shared<LosslessSender>(
      std::move(picture), encoder_, thread_,
      [feed = weak_from_this()](const SharedPicture& exact, const Encoding& strip, bool last) {
        const auto self = feed.lock();
        return self ? self->SendLosslessStrip(exact, strip, last) : Seconds(0);
      });
  lossless_->Start();
  return true;
}

Seconds FrameFeed::SendLosslessStrip(const SharedPicture& picture, const Encoding& strip,
                                     bool last) {
  if (lossless_sequence_ == 0) lossless_sequence_ = pacer_.NumberLosslessFrame();
  v1::Frame header = Header(picture, strip, lossless_started_);
  header.set_sequence(lossless_sequence_);
  header.set_command_id(command_id_);
  header.set_lossless(true);
  v1::StreamSettings& settings = *header.mutable_settings() = pacer_.Settings();
  settings.set_codec(v1::CODEC_WEBP);
  settings.set_quality(100);
  settings.set_scale(1);
  SendInPieces(header, strip, last, send_);
  if (last) lossless_.reset();
  return pacer_.TimeToSend(strip.bytes());
}

v1::Frame FrameFeed::Header(const SharedPicture& picture, const Encoding& encoding,
                            Clock::time_point drawn_at) const {
  v1::Frame header = picture.Header();
  header.set_coded_width(encoding.width);
  header.set_coded_height(encoding.height);
  header.mutable_timing()->set_encode_milliseconds(Milliseconds(Clock::now() - drawn_at));
  header.mutable_timing()->set_network_milliseconds(Milliseconds(pacer_.NetworkTime()));
  *header.mutable_link() = pacer_.Link();
  return header;
}

}  // namespace throng::stream
