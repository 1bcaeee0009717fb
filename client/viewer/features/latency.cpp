// An overlay that says where each frame's time goes, and what the stream has settled on.
#include <QAction>
#include <QPainter>
#include <QTimer>
#include <array>
#include <chrono>
#include <numeric>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/controls/card.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::milliseconds kRefreshInterval(500);

struct Stage {
  const char* name;
  const char* help;
};
constexpr std::array kStages = {
    Stage{"Simulate", "The device's time for the last batch of steps"},
    Stage{"Draw", "Waiting for the device, drawing, and reading the picture back"},
    Stage{"Encode", "Compressing it on the server"},
    Stage{"Network", "Half the round trip, queues and transmission"},
    Stage{"Decode", "Decompressing it here"}};

// In milliseconds.
using Times = std::array<double, kStages.size()>;

Times TimesOf(const client::Picture& picture) {
  const v1::FrameTiming& timing = picture.frame.timing();
  return {timing.simulate_milliseconds(), timing.wait_milliseconds() + timing.draw_milliseconds(),
          timing.encode_milliseconds(), timing.network_milliseconds(), picture.decode_time.count()};
}

double Total(const Times& times) { return std::accumulate(times.begin(), times.end(), 0.0); }

QString Milliseconds(double time) { return QString::number(time, 'f', 1) + " ms"; }

QString Coding(const v1::Frame& frame) {
  if (frame.lossless()) return "Lossless";
  return QString(frame.settings().codec() == v1::CODEC_H264 ? "H.264" : "WebP") +
         QString(", quality %1").arg(frame.settings().quality());
}

QString Limit(const v1::Link& link) {
  switch (link.limit()) {
    case v1::Link::LIMIT_NETWORK:
      return link.capacity_bits_per_second() > 0
                 ? "The link, " + FormatNumber(link.capacity_bits_per_second() / 1e6, 3) + " Mbit/s"
                 : "The link";
    case v1::Link::LIMIT_ENCODER:
      return "The encoder";
    case v1::Link::LIMIT_CLIENT:
      return "This computer";
    default:
      return "Nothing";
  }
}

class StackedBar : public QWidget {
 public:
  StackedBar() {
    setFixedHeight(8);
    setMinimumWidth(220);
  }

  void Show(const Times& times) {
    times_ = times;
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (Total(times_) <= 0) return;
    QPainter painter(this);
    double left = 0;
    for (size_t stage = 0; stage < times_.size(); ++stage) {
      const double length = times_[stage] / Total(times_) * width();
      painter.fillRect(QRectF(left, 0, length, height()), theme::kSeries[stage]);
      left += length;
    }
  }

 private:
  Times times_{};
};

class Latency : public Feature, private SimulationListener {
 public:
  explicit Latency(const Workbench& bench)
      : Feature(bench), card_(new Card("latency", [this] { toggle_->setChecked(false); })) {
    toggle_ = bench.menus.AddToggle({Menu::kView, "Latency", {Qt::Key_L}, Need::kNothing, true},
                                    [this](bool on) {
                                      card_->setVisible(on);
                                      on ? timer_.start(kRefreshInterval) : timer_.stop();
                                      Refresh();
                                    });
    card_->SetTitle("Latency");
    card_->SetChart(bar_);
    bench.canvas.AddOverlay(card_, Canvas::Place::kBottomRight);
    connect(&timer_, &QTimer::timeout, this, [this] { Refresh(); });
    bench.shown.Subscribe(this);
  }

 private:
  // The lossless frame of a still picture is slow on purpose, and nobody waits for it.
  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override {
    if (picture->frame.lossless()) return;
    if (!timer_.isActive()) Restart();
    const Times times = TimesOf(*picture);
    for (size_t stage = 0; stage < times.size(); ++stage) sums_[stage] += times[stage];
    ++frames_;
  }

  void Restart() {
    sums_ = {};
    frames_ = 0;
  }

  void Refresh() {
    const std::shared_ptr<const client::Picture>& picture = bench_.canvas.picture();
    if (!picture) return;
    for (size_t stage = 0; stage < means_.size(); ++stage) {
      if (frames_ > 0) means_[stage] = sums_[stage] / frames_;
      card_->SetRow(kStages[stage].name, Milliseconds(means_[stage]), kStages[stage].help,
                    theme::kSeries[stage]);
    }
    Restart();
    bar_->Show(means_);
    card_->SetTitle("Latency " + Milliseconds(Total(means_)));

    const v1::Frame& frame = picture->frame;
    card_->SetRow("Coding", Coding(frame));
    card_->SetRow("Size",
                  QString("%1 × %2, %3 kB")
                      .arg(picture->width)
                      .arg(picture->height)
                      .arg((picture->encoded_bytes + 500) / 1000),
                  "The latest frame, as it was sent");
    card_->SetRow("Pace",
                  QString("%1/s, window %2")
                      .arg(qRound(frame.settings().frame_rate()))
                      .arg(frame.settings().window()),
                  "The most frames per second, and the most that may be on their way");
    card_->SetRow("Round trip", Milliseconds(frame.link().round_trip_milliseconds()),
                  "Without queues");
    card_->SetRow("Limited by", Limit(frame.link()),
                  "What holds the stream below the size, quality or rate that was asked for");
  }

  Card* card_;
  StackedBar* bar_ = new StackedBar;
  QAction* toggle_ = nullptr;
  QTimer timer_;
  Times sums_{};
  int frames_ = 0;
  Times means_{};
};

}  // namespace

void AddLatency(const Workbench& bench) { new Latency(bench); }

}  // namespace throng::viewer
