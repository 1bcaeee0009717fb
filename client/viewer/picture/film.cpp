#include "client/viewer/picture/film.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "client/lib/video/open_video.h"
#include "client/lib/video/video_writer.h"
#include "client/viewer/picture/canvas.h"

namespace throng::viewer {
namespace {

constexpr double kLongestWaitSeconds = 1;
constexpr int kLongestBacklog = 3;

client::VideoFrame Fitted(const client::Picture& picture, QSize size, uint32_t periods) {
  client::VideoFrame frame{.width = static_cast<uint32_t>(size.width()),
                           .height = static_cast<uint32_t>(size.height()),
                           .data = std::string(size_t{4} * size.width() * size.height(), '\0'),
                           .periods = periods};
  QImage image(reinterpret_cast<uchar*>(frame.data.data()), size.width(), size.height(),
               QImage::Format_RGBX8888);
  image.fill(Qt::black);
  const QSize fitted =
      QSize(picture.frame.width(), picture.frame.height()).scaled(size, Qt::KeepAspectRatio);
  const QSize margins = (size - fitted) / 2;
  QPainter painter(&image);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(QRect({margins.width(), margins.height()}, fitted), ImageOf(picture));
  painter.end();
  return frame;
}

}  // namespace

Film::Film(const std::string& path, std::function<void(const std::string&)> ended)
    : ended_(std::move(ended)) {
  thread_.setMaxThreadCount(1);
  Enqueue([this, path] {
    writer_ =
        client::OpenVideo(path, {.frames_per_second = kFramesPerSecond, .picture = {.bits = 8}});
    if (writer_->format() != v1::IMAGE_FORMAT_RGBA) {
      throw std::runtime_error("a video's name must end in .mp4, .webm, .mov, .gif or .webp");
    }
  });
}

Film::~Film() {
  Finish(Clock::now());
  thread_.waitForDone();
}

void Film::Add(std::shared_ptr<const client::Picture> picture, Clock::time_point shown) {
  if (finished_) return;
  if (!held_) {
    size_ = QSize(picture->frame.width(), picture->frame.height());
    last_ = shown;
  } else if (const uint32_t periods = Advance(shown); periods > 0 && backlog_ < kLongestBacklog) {
    WriteHeld(periods);
  }
  held_ = std::move(picture);
}

void Film::Finish(Clock::time_point now) {
  End(now, [this] {
    writer_->Commit();
    ended_("");
  });
}

void Film::BreakOff(Clock::time_point now) {
  End(now, [this] { Fail("interrupted"); });
}

void Film::End(Clock::time_point now, std::function<void()> last) {
  if (std::exchange(finished_, true)) return;
  if (held_) WriteHeld(std::max<uint32_t>(Advance(now), 1));
  Enqueue(std::move(last));
}

void Film::Fail(std::string reason) {
  failed_ = true;
  try {
    const std::string partial = writer_ ? writer_->KeepPartial() : "";
    if (!partial.empty()) reason += "; kept " + partial;
  } catch (const std::exception& error) {
    reason += std::string("; ") + error.what();
  }
  writer_.reset();
  ended_(reason);
}

uint32_t Film::Advance(Clock::time_point now) {
  const std::chrono::duration<double> wait = now - std::exchange(last_, now);
  seconds_ += std::min(wait.count(), kLongestWaitSeconds);
  return static_cast<uint32_t>(std::llround(seconds_ * kFramesPerSecond) - periods_written_);
}

void Film::WriteHeld(uint32_t periods) {
  periods_written_ += periods;
  Enqueue([this, picture = held_, size = size_, periods] {
    writer_->Add(Fitted(*picture, size, periods));
  });
}

void Film::Enqueue(std::function<void()> work) {
  ++backlog_;
  thread_.start([this, work = std::move(work)] {
    try {
      if (!failed_) work();
    } catch (const std::exception& error) {
      Fail(error.what());
    }
    --backlog_;
  });
}

}  // namespace throng::viewer
