#pragma once

#include <QSize>
#include <QThreadPool>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace throng::client {
struct Picture;
class VideoWriter;
}  // namespace throng::client

namespace throng::viewer {

// A video of pictures as they were shown, written on a thread of its own. It keeps their timing,
// but cuts a long wait short. If the encoder falls behind, pictures are left out.
class Film {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr int kFramesPerSecond = 30;

  // `ended` runs once, on the film's thread: with the reason if it has failed, or else with an
  // empty one when the file is whole.
  Film(const std::string& path, std::function<void(const std::string& failure)> ended);
  // Finishes the file, and waits for that.
  ~Film();

  // The first picture fixes the size. Later ones are fitted into it.
  void Add(std::shared_ptr<const client::Picture> picture, Clock::time_point shown);
  // Does not wait. Nothing is added afterwards.
  void Finish(Clock::time_point now);
  // The same, but it counts as a failure. A film that fails is kept as a partial file.
  void BreakOff(Clock::time_point now);

  double seconds() const { return seconds_; }

 private:
  // Moves the film's clock on, and returns how many periods the held picture has now had.
  uint32_t Advance(Clock::time_point now);
  void End(Clock::time_point now, std::function<void()> last);
  void Fail(std::string reason);
  void WriteHeld(uint32_t periods);
  void Enqueue(std::function<void()> work);

  std::shared_ptr<const client::Picture> held_;
  Clock::time_point last_;
  double seconds_ = 0;
  uint64_t periods_written_ = 0;
  QSize size_;
  bool finished_ = false;
  std::atomic<int> backlog_ = 0;

  // Only the thread touches these.
  std::function<void(const std::string&)> ended_;
  std::unique_ptr<client::VideoWriter> writer_;
  bool failed_ = false;

  QThreadPool thread_;
};

}  // namespace throng::viewer
