#pragma once

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QSlider>
#include <stdexcept>
#include <string>

// What a user does to widgets, through real mouse and key events.
namespace throng::viewer::user {

template <typename Widget>
Widget* Find(const QWidget& window, const QString& name) {
  auto* widget = window.findChild<Widget*>(name);
  if (widget == nullptr) throw std::runtime_error("no such widget: " + name.toStdString());
  return widget;
}

// The point halfway down a widget and `share` of the way across it.
inline QPoint Across(const QWidget* widget, double share) {
  return {static_cast<int>(share * (widget->width() - 1)), widget->height() / 2};
}

// Presses at one point and moves to another, without letting go.
inline void Grab(QWidget* widget, double from, double to, Qt::MouseButton button = Qt::LeftButton) {
  QTest::mousePress(widget, button, {}, Across(widget, from));
  QTest::mouseMove(widget, Across(widget, to));
}

inline void Release(QWidget* widget, double at, Qt::MouseButton button = Qt::LeftButton) {
  QTest::mouseRelease(widget, button, {}, Across(widget, at));
}

inline void Slide(const QWidget& window, const QString& key, double to) {
  auto* slider = Find<QSlider>(window, key);
  Grab(slider, 0.5, to);
  Release(slider, to);
}

inline void Click(const QWidget& window, const QString& name) {
  QTest::mouseClick(Find<QAbstractButton>(window, name), Qt::LeftButton);
}

inline void Type(const QWidget& window, const QString& key, const QString& text) {
  auto* entry = Find<QLineEdit>(window, key);
  entry->selectAll();
  QTest::keyClicks(entry, text);
  QTest::keyClick(entry, Qt::Key_Return);
}

inline std::string Read(const QWidget& window, const QString& key) {
  return Find<QLineEdit>(window, key)->text().toStdString();
}

// Goes to the item with the arrow keys in the open list.
inline void Pick(const QWidget& window, const QString& name, const QString& item) {
  auto* picker = Find<QComboBox>(window, name);
  const int index = picker->findData(item);
  if (index < 0) throw std::runtime_error("no such item: " + item.toStdString());
  picker->showPopup();
  QTest::keyClick(picker->view(), Qt::Key_Home);
  for (int row = 0; row < index; ++row) QTest::keyClick(picker->view(), Qt::Key_Down);
  QTest::keyClick(picker->view(), Qt::Key_Return);
}

// Presses keys such as "Ctrl+Z" in the window.
inline void Press(QWidget& window, const char* keys) {
  window.activateWindow();
  QApplication::processEvents();
  window.setFocus();
  QTest::keySequence(&window, QKeySequence(keys));
}

// Answers the file dialog that is open.
inline void ChooseFile(const QWidget& window, const QString& path) {
  for (const QFileDialog* dialog : window.findChildren<QFileDialog*>()) {
    if (!dialog->isVisible()) continue;
    auto* entry = Find<QLineEdit>(*dialog, "fileNameEdit");
    entry->setText(path);
    QTest::keyClick(entry, Qt::Key_Return);
    return;
  }
  throw std::runtime_error("no file dialog is open");
}

inline void Drop(QWidget& window, const QString& path) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(path)});
  const QPoint point = window.rect().center();
  QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QDropEvent drop(point, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &drop);
}

}  // namespace throng::viewer::user
