#pragma once

#include <QColor>
#include <QString>
#include <vector>

class QPainter;
class QWidget;

// What every plot has around its lines or bars.
namespace throng::viewer::plot_card {

inline constexpr int kHeight = 124;
inline constexpr int kTextHeight = 18;
inline constexpr int kMargin = 8;

struct Figure {
  double value;
  QColor colour;
};

void PaintGround(QPainter& painter, const QWidget& plot);
// The caption at the left, and at the right as many of the last figures as fit in half the width.
void PaintHeader(QPainter& painter, const QWidget& plot, const QString& caption,
                 const std::vector<Figure>& figures);

}  // namespace throng::viewer::plot_card
