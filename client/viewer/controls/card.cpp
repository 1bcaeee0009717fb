#include "client/viewer/controls/card.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// Takes the size of its rows, and scrolls only if the picture is too low for them.
class RowScroller : public QScrollArea {
 public:
  explicit RowScroller(QLayout* rows) {
    auto* table = new QWidget;
    table->setLayout(rows);
    rows->setContentsMargins({});
    setWidget(table);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    for (QWidget* ground : {table, viewport()}) ground->setAutoFillBackground(false);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::updateGeometry);
  }

  QSize sizeHint() const override {
    const QScrollBar& bar = *verticalScrollBar();
    return widget()->sizeHint() + QSize(bar.maximum() > 0 ? bar.sizeHint().width() : 0, 0);
  }
  QSize minimumSizeHint() const override { return {sizeHint().width(), 0}; }

 protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest) updateGeometry();
    return QScrollArea::event(event);
  }
};

}  // namespace

Card::Card(const QString& name, std::function<void()> close)
    : column_(new QVBoxLayout(this)), title_(PlainLabel()), rows_(new QGridLayout) {
  setObjectName(name);
  theme::SetRole(this, "card");
  title_->setObjectName(name + " title");
  title_->setStyleSheet("font-weight: bold");
  QToolButton* button = theme::IconButton(theme::Symbol::kClose, "close " + name, "Close");
  button->setAutoRaise(true);
  connect(button, &QToolButton::clicked, this, std::move(close));

  auto* header = new QHBoxLayout;
  header->addWidget(title_, 1);
  header->addWidget(button);
  column_->setContentsMargins(12, 7, 10, 10);
  column_->setSpacing(6);
  column_->addLayout(header);
  column_->addWidget(new RowScroller(rows_));
  rows_->setVerticalSpacing(3);
  rows_->setColumnStretch(2, 1);
  hide();
}

void Card::SetTitle(const QString& title) { title_->setText(title); }

void Card::SetChart(QWidget* chart) { column_->insertWidget(1, chart); }

void Card::SetRow(const QString& name, const QString& value, const QString& help, QColor colour) {
  QLabel*& figure = values_[name];
  if (figure == nullptr) {
    const int row = static_cast<int>(values_.size()) - 1;
    QLabel* caption = PlainLabel(name, "dim");
    figure = PlainLabel();
    figure->setObjectName(objectName() + ' ' + name);
    figure->setAlignment(Qt::AlignRight);
    for (QLabel* label : {caption, figure}) label->setToolTip(PlainTooltip(help));
    if (colour.isValid()) {
      QLabel* dot = PlainLabel("●");
      dot->setStyleSheet("color: " + colour.name());
      rows_->addWidget(dot, row, 0);
    }
    rows_->addWidget(caption, row, colour.isValid() ? 1 : 0, 1, colour.isValid() ? 1 : 2);
    rows_->addWidget(figure, row, 2);
  }
  figure->setText(value);
  // It only grows, so that changing figures do not make it shiver.
  figure->setMinimumWidth(
      std::max(figure->minimumWidth(), fontMetrics().horizontalAdvance(value) + 12));
}

void Card::ClearRows() {
  values_.clear();
  while (const QLayoutItem* item = rows_->takeAt(0)) {
    delete item->widget();
    delete item;
  }
}

}  // namespace throng::viewer
