#pragma once

#include <QList>
#include <QPixmap>
#include <QString>
#include <functional>

#include "client/viewer/look/theme.h"

class QAction;
class QBoxLayout;
class QDialog;
class QPushButton;
class QScrollArea;

// Small pieces that bars, cards and dialogs have in common.
namespace throng::viewer {

// Layouts without margins.
QBoxLayout* Row(QWidget* parent);
QBoxLayout* TightColumn(QWidget* parent);

// Without a frame, and for scrolling up and down only.
QScrollArea* Scroller();

// The colours, evenly spaced from left to right.
QPixmap GradientStrip(QSize size, const QList<QColor>& colours);

// Adds the picker, after its name as a caption.
void AddLabelled(QBoxLayout& row, theme::Picker* picker, int width);
// Adds a button that does, and is offered when, the menu's action is.
QToolButton* AddButton(QBoxLayout& row, theme::Symbol symbol, const QString& name,
                       const QString& help, QAction* action);

// A dialog that deletes itself once closed.
QDialog* MakeDialog(QWidget& window, const QString& title);
// Adds Cancel and a default button, which it returns. That one runs `accept`, and closes nothing.
QPushButton* AddDialogButtons(QDialog& dialog, QBoxLayout& column, const QString& verb,
                              std::function<void()> accept);

}  // namespace throng::viewer
