#include "client/viewer/controls/plot_card.h"

#include <QPainter>
#include <QWidget>

#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer::plot_card {

void PaintGround(QPainter& painter, const QWidget& plot) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::Mix(theme::kPanel, theme::kField, 0.55));
  painter.drawRoundedRect(plot.rect(), theme::kCornerRadius, theme::kCornerRadius);
}

void PaintHeader(QPainter& painter, const QWidget& plot, const QString& caption,
                 const std::vector<Figure>& figures) {
  const QFontMetrics metrics = plot.fontMetrics();
  QRectF header(kMargin, 5, plot.width() - 2 * kMargin, kTextHeight);
  for (auto figure = figures.rbegin(); figure != figures.rend(); ++figure) {
    if (header.width() < plot.width() / 2.0) break;
    const QString text = FormatNumber(figure->value, figures.size() > 1 ? 3 : 4);
    painter.setPen(figure->colour);
    painter.drawText(header, Qt::AlignRight | Qt::AlignVCenter, text);
    header.setRight(header.right() - metrics.horizontalAdvance(text) - kMargin);
  }
  painter.setPen(theme::kText);
  painter.drawText(header, Qt::AlignVCenter,
                   metrics.elidedText(caption, Qt::ElideRight, static_cast<int>(header.width())));
}

}  // namespace throng::viewer::plot_card
