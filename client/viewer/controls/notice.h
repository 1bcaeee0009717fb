#pragma once

#include <QLabel>
#include <QTimer>

namespace throng::viewer {

// A message over the top of the picture. Unlike a dialog, it needs no answer.
class Notice : public QLabel {
 public:
  Notice();

  // Stays until replaced. Empty text removes it.
  void SetStanding(const QString& text);
  // Each covers the standing text for some seconds, or until it is clicked.
  void Warn(const QString& text);
  void Confirm(const QString& text);

 protected:
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void Display(const QString& text, const char* role = "");

  QString standing_;
  QTimer timer_;
};

}  // namespace throng::viewer
