#pragma once

#include <QLineEdit>
#include <QString>
#include <functional>

namespace throng::viewer {

// A text field that commits on Enter or on losing focus, and reverts on Escape.
class TextEntry : public QLineEdit {
 public:
  static constexpr int kWidth = 100;

  // The unit is shown after the text.
  TextEntry(const QString& name, const QString& unit,
            std::function<void(const QString&)> on_commit);

  // While the user is typing, it only changes what Escape reverts to.
  void Show(const QString& text);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QString unit_;
  QString shown_;
};

}  // namespace throng::viewer
