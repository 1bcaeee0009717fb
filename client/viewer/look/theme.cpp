#include "client/viewer/look/theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QFrame>
#include <QPainter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "client/viewer/look/text.h"

namespace throng::viewer::theme {
namespace {

constexpr const char* kStyleSheet = R"(
  QLabel[role="title"] { font-size: 17px; font-weight: bold; }
  QLabel[role="heading"] { color: $dim; font-size: 10px; font-weight: bold; }
  QLabel[role="dim"] { color: $dim; }
  QLabel[role="warning"] { color: $warning; }
  QLabel[role="good"] { color: $good; }
  QLabel[role="alarm"] { color: $alarm; }
  QLabel[role="key"] { background: $field; border-radius: 3px; padding: 1px 6px; }
  QLabel:disabled { color: $muted; }
  QLabel#notice { background: $field; color: $text; border: 1px solid $warning; border-radius: 6px;
                  padding: 10px 14px; }
  QLabel#notice[role="good"] { border-color: $good; }
  QFrame[role="card"] { background: rgba(21, 23, 28, 232); border: 1px solid $raised;
                        border-radius: 6px; }
  QToolTip { background: $field; color: $text; border: 1px solid $faint; padding: 5px; }
  QFrame#rule { background: $field; }
  QSplitter::handle { background: $field; }

  QLineEdit, QComboBox, QPushButton, QToolButton {
    background: $field; border: 1px solid transparent; border-radius: 4px; }
  QLineEdit { padding: 0 3px; }
  QComboBox { padding: 4px 8px; combobox-popup: 0; }
  QPushButton { padding: 5px 12px; }
  QToolButton { padding: 4px 7px; }
  QToolButton[autoRaise="true"] { background: transparent; padding: 1px; }
  QComboBox:hover, QPushButton:hover, QToolButton:hover { background: $raised; }
  QPushButton:pressed, QToolButton:pressed { background: $faint; }
  QLineEdit:focus, QComboBox:focus, QPushButton:focus, QToolButton:focus { border-color: $accent; }
  QComboBox::drop-down { border: none; width: 14px; }
  QComboBox QAbstractItemView { background: $field; border: 1px solid $faint; outline: none; }
  QComboBox QAbstractItemView::item { padding: 5px; }
  QComboBox QAbstractItemView::item:selected { background: $faint; color: $text; }

  QPushButton:default { background: $accent; color: $void; }
  QPushButton:default:focus { border-color: $text; }
  QPushButton:default:disabled { background: $field; color: $muted; }
  QToolButton[autoRaise="true"]:checked { background: $selected; }
  QDialog QLineEdit, QSpinBox { padding: 4px 6px; }
  QSpinBox { background: $field; border: 1px solid transparent; border-radius: 4px; }
  QSpinBox:focus { border-color: $accent; }

  QMenuBar { background: $panel; padding: 3px 4px 0 4px; }
  QMenuBar::item { padding: 3px 8px; border-radius: 4px; }
  QMenuBar::item:selected { background: $raised; }
  QMenu { background: $field; border: 1px solid $faint; padding: 4px; }
  QMenu::item { padding: 5px 16px 5px 10px; border-radius: 3px; }
  QMenu::item:selected { background: $selected; }
  QMenu::item:disabled { color: $faint; }
  QMenu::separator { background: $raised; height: 1px; margin: 4px 6px; }

  QListWidget { background: $panel; border: none; outline: none; }
  QListWidget::item { padding: 5px; border-radius: 5px; }
  QListWidget::item:hover { background: $field; }
  QListWidget::item:selected { background: $selected; color: $text; }

  QScrollBar:vertical { background: $panel; width: 10px; }
  QScrollBar::handle:vertical { background: $raised; border-radius: 3px; margin: 2px;
                                min-height: 32px; }
  QScrollBar::handle:vertical:hover { background: $faint; }
  QScrollBar::add-line, QScrollBar::sub-line { height: 0; }
  QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

// What the style sheet takes of a picker's width, for its border, padding and arrow.
constexpr int kPickerTrim = 32;

QPalette Palette() {
  QPalette palette(kField, kPanel);
  palette.setColor(QPalette::Base, kField);
  palette.setColor(QPalette::Highlight, kAccent);
  palette.setColor(QPalette::HighlightedText, kVoid);
  palette.setColor(QPalette::PlaceholderText, kDim);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, kText);
    palette.setColor(QPalette::Disabled, role, kMuted);
  }
  return palette;
}

QPen Stroke(QColor colour) { return {colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin}; }

// Draws on a square of side 16.
void Draw(Symbol symbol, QColor colour, QPainter& painter) {
  painter.setPen(Stroke(colour));
  painter.setBrush(colour);
  switch (symbol) {
    case Symbol::kPlay:
      painter.drawPolygon(QPolygonF({{4.5, 3}, {13, 8}, {4.5, 13}}));
      break;
    case Symbol::kPause:
      painter.drawRects({QRectF(4, 3, 1.8, 10), QRectF(10.2, 3, 1.8, 10)});
      break;
    case Symbol::kStep:
      painter.drawPolygon(QPolygonF({{3.5, 3.5}, {9.5, 8}, {3.5, 12.5}}));
      painter.drawLine(QLineF(12.5, 3, 12.5, 13));
      break;
    case Symbol::kReset:
      painter.drawArc(QRectF(3, 3, 10, 10), 200 * 16, 300 * 16);
      painter.drawPolygon(QPolygonF({{2.6, 3}, {2.6, 6}, {5.6, 6}}));
      break;
    case Symbol::kFit:
      for (int corner = 0; corner < 4; ++corner) {
        painter.drawPolyline(QPolygonF({{3, 6}, {3, 3}, {6, 3}}));
        painter.translate(16, 0);
        painter.rotate(90);
      }
      break;
    case Symbol::kRevert:
      painter.drawPolyline(QPolygonF({{6, 3.5}, {3.5, 6}, {6, 8.5}}));
      painter.drawLines({QLineF(4, 6, 9.5, 6), QLineF(7, 12, 9.5, 12)});
      painter.drawArc(QRectF(6.5, 6, 6, 6), -90 * 16, 180 * 16);
      break;
    case Symbol::kGallery:
      painter.drawRects(
          {QRectF(3, 3, 3, 3), QRectF(10, 3, 3, 3), QRectF(3, 10, 3, 3), QRectF(10, 10, 3, 3)});
      break;
    case Symbol::kPlot:
      painter.drawPolyline(QPolygonF({{2.5, 12}, {6, 6}, {9.5, 10}, {13.5, 4}}));
      break;
    case Symbol::kClose:
      painter.drawLines({QLineF(4.5, 4.5, 11.5, 11.5), QLineF(4.5, 11.5, 11.5, 4.5)});
      break;
    case Symbol::kPlus:
      painter.drawLines({QLineF(4, 8, 12, 8), QLineF(8, 4, 8, 12)});
      break;
    case Symbol::kMinus:
      painter.drawLine(QLineF(4, 8, 12, 8));
      break;
    case Symbol::kSwap:
      for (int arrow = 0; arrow < 2; ++arrow) {
        painter.drawLine(QLineF(3, 5, 13, 5));
        painter.drawPolyline(QPolygonF({{10.5, 2.5}, {13, 5}, {10.5, 7.5}}));
        painter.translate(16, 16);
        painter.rotate(180);
      }
      break;
  }
}

QPixmap Render(Symbol symbol, QColor colour, int scale) {
  QPixmap pixmap(16 * scale, 16 * scale);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(scale, scale);
  Draw(symbol, colour, painter);
  return pixmap;
}

}  // namespace

void Apply() {
  QApplication::setStyle("Fusion");
  QApplication::setPalette(Palette());
  QFont font = QApplication::font();
  font.setPixelSize(12);
  QApplication::setFont(font);

  QString sheet = kStyleSheet;
  for (const auto& [name, colour] :
       {std::pair("$panel", kPanel), std::pair("$field", kField), std::pair("$raised", kRaised),
        std::pair("$faint", kFaint), std::pair("$dim", kDim), std::pair("$text", kText),
        std::pair("$accent", kAccent), std::pair("$warning", kWarning), std::pair("$muted", kMuted),
        std::pair("$good", kGood), std::pair("$alarm", kAlarm), std::pair("$void", kVoid),
        std::pair("$selected", Mix(kField, kAccent, 0.25))}) {
    sheet.replace(name, colour.name());
  }
  qApp->setStyleSheet(sheet);
}

QColor Mix(QColor from, QColor to, double share) {
  return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                          std::lerp(from.greenF(), to.greenF(), share),
                          std::lerp(from.blueF(), to.blueF(), share));
}

QIcon Icon(Symbol symbol) {
  const bool quiet =
      symbol == Symbol::kRevert || symbol == Symbol::kPlot || symbol == Symbol::kClose;
  QIcon icon;
  for (const int scale : {1, 2, 3}) {
    icon.addPixmap(Render(symbol, quiet ? kDim : kText, scale));
    icon.addPixmap(Render(symbol, kAccent, scale), QIcon::Normal, QIcon::On);
    icon.addPixmap(Render(symbol, kFaint, scale), QIcon::Disabled);
  }
  return icon;
}

QToolButton* IconButton(Symbol symbol, const QString& name, const QString& tooltip) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setAccessibleName(name);
  button->setFocusPolicy(Qt::TabFocus);
  button->setIcon(Icon(symbol));
  button->setToolTip(PlainTooltip(tooltip));
  return button;
}

QWidget* Rule() {
  auto* rule = new QFrame;
  rule->setObjectName("rule");
  rule->setFixedHeight(1);
  return rule;
}

void SetRole(QWidget* widget, const char* role) {
  if (widget->property("role") == role) return;
  widget->setProperty("role", role);
  widget->style()->polish(widget);
}

Picker::Picker(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  setFocusPolicy(Qt::TabFocus);
  setMaxVisibleItems(20);
  // The default delegate ignores the style sheet.
  setItemDelegate(new QStyledItemDelegate(this));
}

void Picker::Add(const std::string& name, const QString& title, const std::string& help) {
  addItem(title, QString::fromStdString(name));
  setItemData(count() - 1, PlainTooltip(QString::fromStdString(help)), Qt::ToolTipRole);
}

void Picker::Select(const std::string& name) {
  const int index = findData(QString::fromStdString(name));
  if (index != currentIndex()) setCurrentIndex(index);
}

void Picker::OnPick(std::function<void(const std::string&)> handler) {
  connect(this, &QComboBox::activated, this,
          [this, handler = std::move(handler)] { handler(selected()); });
}

void Picker::FitText(int least, int most) {
  const QString text = currentIndex() < 0 ? placeholderText() : currentText();
  setFixedWidth(std::clamp(fontMetrics().horizontalAdvance(text) + kPickerTrim + 1, least, most));
}

void Picker::showPopup() {
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + kPickerTrim / 2);
  QComboBox::showPopup();
}

void Picker::initStyleOption(QStyleOptionComboBox* option) const {
  QComboBox::initStyleOption(option);
  option->currentText =
      fontMetrics().elidedText(option->currentText, Qt::ElideRight, width() - kPickerTrim);
}

void Picker::paintEvent(QPaintEvent* event) {
  QComboBox::paintEvent(event);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Stroke(isEnabled() ? kDim : kFaint));
  painter.translate(width() - 12, height() / 2.0);
  painter.drawPolyline(QPolygonF({{-3, -1}, {0, 2}, {3, -1}}));
}

// The wheel scrolls the panel, and must not change whatever passes under the pointer.
void Picker::wheelEvent(QWheelEvent* event) { event->ignore(); }

}  // namespace throng::viewer::theme
