#include "client/viewer/look/common_widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "client/viewer/look/labels.h"

namespace throng::viewer {

QBoxLayout* Row(QWidget* parent) {
  auto* row = new QHBoxLayout(parent);
  row->setContentsMargins({});
  row->setSpacing(6);
  return row;
}

QBoxLayout* TightColumn(QWidget* parent) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins({});
  column->setSpacing(0);
  return column;
}

QScrollArea* Scroller() {
  auto* scroller = new QScrollArea;
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return scroller;
}

QPixmap GradientStrip(QSize size, const QList<QColor>& colours) {
  QLinearGradient gradient(0, 0, size.width(), 0);
  for (int index = 0; index < colours.size(); ++index) {
    gradient.setColorAt(index / std::max(colours.size() - 1.0, 1.0), colours[index]);
  }
  QPixmap strip(size);
  QPainter(&strip).fillRect(strip.rect(), gradient);
  return strip;
}

void AddLabelled(QBoxLayout& row, theme::Picker* picker, int width) {
  picker->setFixedWidth(width);
  row.addWidget(PlainLabel(picker->objectName(), "dim"));
  row.addWidget(picker);
  row.addSpacing(8);
}

QToolButton* AddButton(QBoxLayout& row, theme::Symbol symbol, const QString& name,
                       const QString& help, QAction* action) {
  const QString key = action->shortcut().toString(QKeySequence::NativeText);
  QToolButton* button = theme::IconButton(symbol, name, help + " (" + key + ")");
  button->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
  row.addWidget(button);
  return button;
}

QDialog* MakeDialog(QWidget& window, const QString& title) {
  auto* dialog = new QDialog(&window);
  dialog->setObjectName(title);
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

QPushButton* AddDialogButtons(QDialog& dialog, QBoxLayout& column, const QString& verb,
                              std::function<void()> accept) {
  auto* buttons = new QDialogButtonBox;
  QPushButton* cancel = buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
  cancel->setObjectName("Cancel");
  cancel->setAutoDefault(false);
  QPushButton* button = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
  button->setObjectName(verb);
  column.addWidget(buttons);
  button->setDefault(true);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, std::move(accept));
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  return button;
}

}  // namespace throng::viewer
