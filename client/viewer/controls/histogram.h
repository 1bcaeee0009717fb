#pragma once

#include <QColor>
#include <QWidget>
#include <optional>
#include <string>
#include <vector>

#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// A histogram's latest counts as bars, with those of the species stacked. Hovering reads one.
class Histogram : public QWidget {
 public:
  // A small one is the bins alone, at the size of a line of text.
  enum class Size { kSmall, kFull };

  // There is a key for each species, if the stat is per species.
  Histogram(v1::Stat stat, std::vector<std::string> keys, Size size);

  // One for each key.
  void SetColours(std::vector<QColor> colours);
  void Show(const v1::StatsRow& row);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  int bins() const { return static_cast<int>(stat_.bins()); }
  // Bar 0 is what falls below the range, and the last bar what falls above it.
  double Total(int bar) const;
  double Tallest(int first, int last) const;
  QRectF BinArea() const;
  // The room for a bar, from the top of the scale down to zero.
  QRectF Slot(int bar) const;
  QString EdgeText(int edge) const;
  QString BarName(int bar) const;

  void PaintBar(QPainter& painter, int bar, double top) const;
  void PaintScale(QPainter& painter, double top) const;
  void PaintEdges(QPainter& painter) const;
  void PaintReading(QPainter& painter) const;

  const v1::Stat stat_;
  const std::vector<std::string> keys_;
  const Size size_;
  std::vector<QColor> colours_;
  // By bar, then key.
  std::vector<std::vector<double>> counts_;
  std::optional<int> hovered_;
};

}  // namespace throng::viewer
