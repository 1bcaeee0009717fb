#pragma once

#include <QColor>
#include <QToolButton>
#include <functional>

namespace throng::viewer {

// A patch of colour that opens a colour dialog.
class Swatch : public QToolButton {
 public:
  // `on_edit` gets each colour as it is tried, and the old one again on Cancel.
  Swatch(const QString& name, std::function<void(QColor)> on_edit);

  void Show(QColor colour);

 private:
  QColor colour_;
};

}  // namespace throng::viewer
