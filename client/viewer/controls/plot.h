#pragma once

#include <QColor>
#include <QWidget>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/logic/stat_history.h"

namespace throng::viewer {

// One stat against the step, with a line for each species. Hovering reads values off it, and the
// wheel shows more or less of the past.
class Plot : public QWidget {
 public:
  struct Line {
    std::string key;
    QColor colour;
  };

  // The history must outlive the plot.
  Plot(const StatHistory& history, QString title);

  void SetLines(std::vector<Line> lines);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct Chart;

  Chart Arrange() const;
  void PaintAxes(QPainter& painter, const Chart& chart) const;
  void PaintLine(QPainter& painter, const Chart& chart, const Line& line) const;
  void PaintReading(QPainter& painter, const Chart& chart) const;

  const StatHistory& history_;
  const QString title_;
  std::vector<Line> lines_;
  // How many rows it shows, at most.
  double span_;
  std::optional<double> hover_x_;
};

}  // namespace throng::viewer
