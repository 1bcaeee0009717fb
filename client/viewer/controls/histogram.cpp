#include "client/viewer/controls/histogram.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "client/viewer/controls/plot_card.h"
#include "client/viewer/logic/stat_history.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr QSize kSmallHistogram(96, 16);
// At each side of the bins, for what falls outside them and its label.
constexpr int kOutsideRoom = 60;
constexpr int kOutsideBarWidth = 16;
// Narrower bars have no gaps between them.
constexpr double kNarrowestSpacedBar = 4;

}  // namespace

Histogram::Histogram(v1::Stat stat, std::vector<std::string> keys, Size size)
    : stat_(std::move(stat)),
      keys_(std::move(keys)),
      size_(size),
      colours_(keys_.size(), theme::kAccent),
      counts_(bins() + 2, std::vector<double>(keys_.size())) {
  setAccessibleName(Humanise(stat_.name()));
  setMouseTracking(size == Size::kFull);
  size == Size::kFull ? setFixedHeight(plot_card::kHeight) : setFixedSize(kSmallHistogram);
}

void Histogram::SetColours(std::vector<QColor> colours) {
  colours_ = std::move(colours);
  update();
}

void Histogram::Show(const v1::StatsRow& row) {
  for (int bar = 0; bar <= bins() + 1; ++bar) {
    const std::string part = bar == 0 ? "below" : bar > bins() ? "above" : std::to_string(bar - 1);
    for (size_t key = 0; key < keys_.size(); ++key) {
      const auto count = row.stats().find(keys_[key] + '.' + part);
      counts_[bar][key] = count == row.stats().end() ? 0 : count->second;
    }
  }
  update();
}

void Histogram::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (size_ == Size::kSmall) {
    painter.fillRect(0, height() - 1, width(), 1, theme::kRaised);
    const double top = Tallest(1, bins());
    for (int bar = 1; bar <= bins(); ++bar) PaintBar(painter, bar, top);
    return;
  }
  plot_card::PaintGround(painter, *this);
  // A round number, so that the scale seldom changes.
  const double top = Axis::Covering(0, Tallest(0, bins() + 1)).high;
  if (hovered_) painter.fillRect(Slot(*hovered_), theme::kRaised);
  PaintScale(painter, top);
  for (int bar = 0; bar <= bins() + 1; ++bar) PaintBar(painter, bar, top);
  PaintEdges(painter);
  PaintReading(painter);
}

void Histogram::mouseMoveEvent(QMouseEvent* event) {
  const QRectF area = BinArea();
  const double bin = std::floor(bins() * (event->position().x() - area.left()) / area.width());
  hovered_ = static_cast<int>(std::clamp<double>(bin + 1, 0, bins() + 1));
  update();
}

void Histogram::leaveEvent(QEvent* /*event*/) {
  hovered_.reset();
  update();
}

double Histogram::Total(int bar) const {
  return std::reduce(counts_[bar].begin(), counts_[bar].end());
}

double Histogram::Tallest(int first, int last) const {
  double tallest = 1;
  for (int bar = first; bar <= last; ++bar) tallest = std::max(tallest, Total(bar));
  return tallest;
}

QRectF Histogram::BinArea() const {
  using plot_card::kTextHeight;
  if (size_ == Size::kSmall) return rect();
  QRectF area = QRectF(rect()).adjusted(kOutsideRoom, 2 * kTextHeight + 4, 0, -kTextHeight - 4);
  area.setWidth(std::max(width() - 2 * kOutsideRoom, 1));
  return area;
}

QRectF Histogram::Slot(int bar) const {
  const QRectF area = BinArea();
  if (bar == 0 || bar > bins()) {
    const int middle = bar == 0 ? kOutsideRoom / 2 : width() - kOutsideRoom / 2;
    return {middle - kOutsideBarWidth / 2.0, area.top(), kOutsideBarWidth, area.height()};
  }
  const double pitch = area.width() / bins();
  return {area.left() + (bar - 1) * pitch, area.top(), pitch, area.height()};
}

QString Histogram::EdgeText(int edge) const {
  if (stat_.range_size() != 2) return {};
  const double low = stat_.range(0);
  const double high = stat_.range(1);
  // Enough digits to tell neighbouring edges apart, in a narrow range far from zero.
  const double spread = std::max(std::abs(low), std::abs(high)) * bins() / (high - low);
  const double digits = std::clamp(std::ceil(std::log10(spread)) + 1, 3.0, 9.0);
  return FormatNumber((low * (bins() - edge) + high * edge) / bins(), static_cast<int>(digits));
}

QString Histogram::BarName(int bar) const {
  if (bar == 0) return "below " + EdgeText(0);
  if (bar > bins()) return "above " + EdgeText(bins());
  return "from " + EdgeText(bar - 1) + " to " + EdgeText(bar);
}

void Histogram::PaintBar(QPainter& painter, int bar, double top) const {
  const QRectF slot = Slot(bar);
  const double left = std::round(slot.left());
  const double right = std::round(slot.right()) - (slot.width() < kNarrowestSpacedBar ? 0 : 1);
  const bool outside = bar == 0 || bar > bins();
  double base = slot.bottom();
  for (size_t key = 0; key < keys_.size(); ++key) {
    const double height = slot.height() * counts_[bar][key] / top;
    base -= height;
    // Bins that share a pixel are drawn over one another, so that none is lost.
    painter.fillRect(QRectF(left, base, std::max(right - left, 1.0), height),
                     theme::Mix(colours_[key], theme::kPanel, outside ? 0.4 : 0));
  }
}

// The top of the scale, and the counts outside the range, which are often too small to see.
void Histogram::PaintScale(QPainter& painter, double top) const {
  using plot_card::kTextHeight;
  const QRectF area = BinArea();
  painter.fillRect(QRectF(area.left(), area.top() - 1, area.width(), 1), theme::kRaised);
  painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme::kFaint);
  painter.setPen(theme::kDim);
  painter.drawText(QRectF(area.left(), area.top() - kTextHeight, area.width(), kTextHeight),
                   Qt::AlignVCenter, FormatNumber(top));

  for (const int bar : {0, bins() + 1}) {
    const QRectF slot = Slot(bar);
    painter.fillRect(QRectF(slot.left() - 4, slot.bottom(), slot.width() + 7, 1), theme::kFaint);
    QRectF line(slot.center().x() - kOutsideRoom / 2.0, slot.bottom() + 3, kOutsideRoom,
                kTextHeight);
    painter.drawText(line, Qt::AlignHCenter, bar == 0 ? "below" : "above");
    line.moveBottom(slot.bottom() - slot.height() * Total(bar) / top);
    painter.drawText(line, Qt::AlignCenter | Qt::TextDontClip, FormatNumber(Total(bar)));
  }
}

// As many evenly spaced edges as there is room for, and both ends in any case.
void Histogram::PaintEdges(QPainter& painter) const {
  const QRectF area = BinArea();
  const auto fits = [&](int stride) {
    if (bins() % stride != 0) return false;
    for (int edge = 0; edge <= bins(); edge += stride) {
      const double room = 1.5 * fontMetrics().horizontalAdvance(EdgeText(edge)) + 20;
      if (room > area.width() * stride / bins()) return false;
    }
    return true;
  };
  int stride = 1;
  while (stride < bins() && !fits(stride)) ++stride;

  for (int edge = 0; edge <= bins(); edge += stride) {
    const double x = std::round(area.left() + area.width() * edge / bins());
    const Qt::Alignment side = edge == 0        ? Qt::AlignLeft
                               : edge == bins() ? Qt::AlignRight
                                                : Qt::AlignHCenter;
    painter.fillRect(QRectF(edge == 0 ? x : x - 1, area.bottom(), 1, 4), theme::kFaint);
    painter.drawText(QRectF(x, area.bottom() + 3, 0, plot_card::kTextHeight),
                     side | Qt::TextDontClip, EdgeText(edge));
  }
}

// The counts of the bar under the pointer, or else of all bars.
void Histogram::PaintReading(QPainter& painter) const {
  std::vector<plot_card::Figure> figures;
  for (size_t key = 0; key < keys_.size(); ++key) {
    double count = 0;
    for (int bar = hovered_.value_or(0); bar <= hovered_.value_or(bins() + 1); ++bar) {
      count += counts_[bar][key];
    }
    figures.push_back({count, colours_[key]});
  }
  const QString where = ": count " + (hovered_ ? BarName(*hovered_) : "in all");
  plot_card::PaintHeader(painter, *this, accessibleName() + where, figures);
}

}  // namespace throng::viewer
