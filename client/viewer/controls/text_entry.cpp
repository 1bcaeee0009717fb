#include "client/viewer/controls/text_entry.h"

#include <QKeyEvent>
#include <QPainter>
#include <utility>

#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr int kUnitPadding = 6;

}  // namespace

TextEntry::TextEntry(const QString& name, const QString& unit,
                     std::function<void(const QString&)> on_commit)
    : unit_(fontMetrics().elidedText(unit, Qt::ElideRight, kWidth / 2)) {
  setObjectName(name);
  setAccessibleName(name);
  setAcceptDrops(false);  // A dropped file is for the window.
  setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  setFixedHeight(theme::kRowHeight);
  if (!unit_.isEmpty()) setTextMargins(0, 0, fontMetrics().horizontalAdvance(unit_) + 3, 0);
  connect(this, &QLineEdit::editingFinished, this, [this, on_commit = std::move(on_commit)] {
    if (!isModified()) return;
    setModified(false);
    on_commit(text().trimmed());
    clearFocus();  // Gives the keyboard back to the window's shortcuts.
  });
}

void TextEntry::Show(const QString& text) {
  shown_ = text;
  if (isModified() || text == this->text()) return;
  setText(text);
  setCursorPosition(0);  // Of a number that is too long, the start matters most.
}

void TextEntry::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Escape) {
    QLineEdit::keyPressEvent(event);
    return;
  }
  setText(shown_);
  clearFocus();
}

void TextEntry::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  QPainter painter(this);
  painter.setPen(isEnabled() ? theme::kDim : theme::kFaint);
  painter.drawText(rect().adjusted(0, 0, -kUnitPadding, 0), Qt::AlignRight | Qt::AlignVCenter,
                   unit_);
}

}  // namespace throng::viewer
