// Of the frames f[0] to f[N-1], with an overlap of F, the loop is
//
//   f[F] to f[N-F-1], and then for i from 0 to F-1:  (1 - w) f[N-F+i] + w f[i]
//   where w = smoothstep((i + 1) / F)
//
// So it ends on f[F-1] and starts on f[F], which are neighbours in the run. The frame f[N-1] has no
// weight, so it does not matter if that came after a shorter stride than the others.
#include "client/lib/video/looped_video.h"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "client/lib/video/cross_fade.h"
#include "client/lib/video/frame_spool.h"

namespace throng::client {
namespace {

constexpr std::uint64_t kLongestOverlap = 60;

class LoopedVideo : public VideoWriter {
 public:
  LoopedVideo(std::unique_ptr<VideoWriter> video, const std::string& path)
      : video_(std::move(video)), spool_(path) {}

  v1::ImageFormat format() const override { return video_->format(); }

  void Append(const VideoFrame& frame) override {
    spool_.Put(SlotOf(received_), frame);
    ++received_;
    // Until then, it is not known with which frame the loop starts.
    if (Overlap() == kLongestOverlap) WritePlainFrames();
  }

  void Commit() override {
    WriteRest();
    video_->Commit();
  }

  std::string KeepPartial() override {
    try {
      if (!broken_) WriteRest();
    } catch (const std::runtime_error&) {
      // The frames before the failure are still worth keeping.
      if (written_ == 0) throw;
    }
    return video_->KeepPartial();
  }

 private:
  std::uint64_t Overlap() const { return std::min((received_ + 1) / 3, kLongestOverlap); }

  // The first frames stay to the end. The others take turns in twice as many slots.
  static std::size_t SlotOf(std::uint64_t index) {
    if (index < kLongestOverlap) return index;
    return kLongestOverlap + (index - kLongestOverlap) % (2 * kLongestOverlap);
  }

  VideoFrame Frame(std::uint64_t index) { return spool_.Get(SlotOf(index)); }

  void WritePlainFrames() {
    while (Overlap() + written_ < received_ - Overlap()) Write(Frame(Overlap() + written_));
  }

  void WriteRest() {
    WritePlainFrames();
    const std::uint64_t overlap = Overlap();
    while (overlap + written_ < received_) {
      const std::uint64_t i = 2 * overlap + written_ - received_;
      const float t = static_cast<float>(i + 1) / static_cast<float>(overlap);
      Write(CrossFade(Frame(overlap + written_), Frame(i), t * t * (3 - 2 * t), format()));
    }
  }

  void Write(VideoFrame frame) {
    broken_ = true;
    video_->Add(std::move(frame));
    broken_ = false;
    ++written_;
  }

  std::unique_ptr<VideoWriter> video_;
  FrameSpool spool_;
  std::uint64_t received_ = 0;
  std::uint64_t written_ = 0;
  // Whether the video has failed, and so can take no more.
  bool broken_ = false;
};

}  // namespace

std::unique_ptr<VideoWriter> MakeLoop(std::unique_ptr<VideoWriter> video, const std::string& path) {
  return std::make_unique<LoopedVideo>(std::move(video), path);
}

}  // namespace throng::client
