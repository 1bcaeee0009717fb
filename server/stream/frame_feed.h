#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "server/base/reply.h"
#include "server/engine/painter.h"
#include "server/engine/runner.h"
#include "server/stream/pacer.h"

namespace throng::stream {

// The frames of one view. It draws only when the picture has changed and the client is ready, so a
// slow client gets fewer frames, each of them fresh. Use it on the GPU thread.
class FrameFeed : public std::enable_shared_from_this<FrameFeed> {
 public:
  // `send` gets each message of each frame. `fail` is told if the feed cannot go on.
  FrameFeed(engine::Runner& runner, Workers& pool, std::function<void(v1::Frame)> send,
            OnFailure fail);

  // Throws Error for a view that is not valid, and keeps the old one.
  void SetView(const v1::View& view);
  void Ack(std::uint64_t sequence);
  // The picture may have changed.
  void Refresh();

 private:
  struct Encoding {
    engine::Picture picture;
    std::uint64_t sequence = 0;
    std::vector<v1::Strip> strips;
    std::size_t strips_left = 0;
  };

  void DrawIfReady();
  void Draw(engine::Runner& runner);
  void Encode(const std::shared_ptr<Encoding>& encoding);
  void SendFinished();
  void Send(Encoding& encoding);

  std::weak_ptr<engine::Runner> runner_;
  engine::GpuThread& thread_;
  Workers& pool_;
  std::function<void(v1::Frame)> send_;
  OnFailure fail_;
  engine::Painter painter_;
  Pacer pacer_;
  v1::View view_;
  // On a busy device, steps get as long after each picture as the picture took.
  Clock::time_point steps_turn_end_;
  bool stale_ = false;
  bool drawing_ = false;
  Clock::time_point alarm_ = Clock::time_point::max();
  std::deque<std::shared_ptr<Encoding>> encodings_;
};

}  // namespace throng::stream
