#pragma once

#include <QFrame>
#include <functional>
#include <map>

class QBoxLayout;
class QGridLayout;
class QLabel;

namespace throng::viewer {

// A small table of named figures, to stand over the picture. It starts hidden.
class Card : public QFrame {
 public:
  // `close` is for its button.
  Card(const QString& name, std::function<void()> close);

  void SetTitle(const QString& title);
  // Puts a widget between the title and the rows.
  void SetChart(QWidget* chart);
  // Adds the row if it is new. A valid colour puts a dot of that colour before its name.
  void SetRow(const QString& name, const QString& value, const QString& help = {},
              QColor colour = {});
  void ClearRows();

 private:
  QBoxLayout* column_;
  QLabel* title_;
  QGridLayout* rows_;
  std::map<QString, QLabel*> values_;
};

}  // namespace throng::viewer
