#include "client/viewer/controls/plot.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "client/viewer/controls/plot_card.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

using plot_card::kMargin;
using plot_card::kTextHeight;

constexpr double kFirstSpan = 600;
constexpr double kLeastSpan = 20;
constexpr double kSpanPerNotch = 1.5;

}  // namespace

// What is shown, and where.
struct Plot::Chart {
  double X(uint64_t step) const {
    return area.left() +
           area.width() * (step - first_step) / std::max<uint64_t>(last_step - first_step, 1);
  }
  double Y(double value) const {
    return area.bottom() - area.height() * (value - axis.low) / (axis.high - axis.low);
  }

  size_t first_row;
  size_t end_row;
  uint64_t first_step;
  uint64_t last_step;
  Axis axis;
  QRectF area;
};

Plot::Plot(const StatHistory& history, QString title)
    : history_(history), title_(std::move(title)), span_(kFirstSpan) {
  setAccessibleName(title_);
  setMouseTracking(true);
  setFixedHeight(plot_card::kHeight);
}

void Plot::SetLines(std::vector<Line> lines) {
  lines_ = std::move(lines);
  update();
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  plot_card::PaintGround(painter, *this);
  if (history_.steps().empty()) return;

  const Chart chart = Arrange();
  PaintAxes(painter, chart);
  for (const Line& line : lines_) PaintLine(painter, chart, line);
  PaintReading(painter, chart);
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  hover_x_ = event->position().x();
  update();
}

void Plot::leaveEvent(QEvent* /*event*/) {
  hover_x_.reset();
  update();
}

void Plot::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  if (notches > 0) span_ = std::min<double>(span_, history_.steps().size());
  span_ = std::clamp<double>(span_ / std::pow(kSpanPerNotch, notches), kLeastSpan,
                             StatHistory::kCapacity);
  update();
}

Plot::Chart Plot::Arrange() const {
  const std::deque<uint64_t>& steps = history_.steps();
  const size_t first = steps.size() - std::min(steps.size(), static_cast<size_t>(span_));
  double least = INFINITY;
  double most = -INFINITY;
  for (const Line& line : lines_) {
    for (size_t row = first; row < steps.size(); ++row) {
      const double value = history_.At(line.key, row);
      if (!std::isfinite(value)) continue;
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  const Axis axis = Axis::Covering(least, most);
  const int labels = std::max(fontMetrics().horizontalAdvance(FormatNumber(axis.low)),
                              fontMetrics().horizontalAdvance(FormatNumber(axis.high)));
  return {
      first,
      steps.size(),
      steps[first],
      steps.back(),
      axis,
      QRectF(rect()).adjusted(labels + 2 * kMargin, kTextHeight + 14, -kMargin, -kTextHeight - 4)};
}

void Plot::PaintAxes(QPainter& painter, const Chart& chart) const {
  const QRectF& area = chart.area;
  for (const double value : {chart.axis.low, chart.axis.high}) {
    const double y = std::floor(chart.Y(value)) + 0.5;
    painter.setPen(theme::kRaised);
    painter.drawLine(QLineF(area.left(), y, area.right(), y));
    painter.setPen(theme::kDim);
    painter.drawText(QRectF(0, y - kTextHeight / 2.0, area.left() - kMargin, kTextHeight),
                     Qt::AlignRight | Qt::AlignVCenter, FormatNumber(value));
  }
  const QRectF foot(area.left(), area.bottom() + 3, area.width(), kTextHeight);
  painter.drawText(foot, Qt::AlignLeft, "Step " + FormatNumber(chart.first_step));
  painter.drawText(foot, Qt::AlignRight, FormatNumber(chart.last_step));
}

// Separate segments are far quicker to draw than one joined path, and leave gaps for NaN.
void Plot::PaintLine(QPainter& painter, const Chart& chart, const Line& line) const {
  QList<QLineF> segments;
  std::optional<QPointF> previous;
  for (size_t row = chart.first_row; row < chart.end_row; ++row) {
    const double value = history_.At(line.key, row);
    if (!std::isfinite(value)) {
      previous.reset();
      continue;
    }
    const QPointF point(chart.X(history_.steps()[row]), chart.Y(value));
    if (previous && (point - *previous).manhattanLength() < 1.5) continue;
    if (previous) segments << QLineF(*previous, point);
    previous = point;
  }
  painter.setPen(QPen(line.colour, 1.5));
  painter.drawLines(segments);
}

// The values under the pointer, or else the latest.
void Plot::PaintReading(QPainter& painter, const Chart& chart) const {
  const std::deque<uint64_t>& steps = history_.steps();
  size_t row = chart.end_row - 1;
  while (hover_x_ && row > chart.first_row &&
         chart.X(steps[row - 1]) + chart.X(steps[row]) > 2 * *hover_x_)
    --row;
  const double x = chart.X(steps[row]);
  if (hover_x_) {
    painter.setPen(theme::kFaint);
    painter.drawLine(QLineF(x, chart.area.top(), x, chart.area.bottom()));
  }

  std::vector<plot_card::Figure> figures;
  for (const Line& line : lines_) {
    const double value = history_.At(line.key, row);
    figures.push_back({value, line.colour});
    painter.setPen(line.colour);
    painter.setBrush(line.colour);
    if (std::isfinite(value)) painter.drawEllipse(QPointF(x, chart.Y(value)), 2, 2);
  }
  const QString caption = hover_x_ ? title_ + " at " + FormatNumber(steps[row]) : title_;
  plot_card::PaintHeader(painter, *this, caption, figures);
}

}  // namespace throng::viewer
