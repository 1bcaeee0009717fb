#pragma once

#include <QObject>
#include <functional>
#include <utility>

namespace throng::viewer {

// Runs a function on the inbox's thread, unless the inbox is destroyed first.
inline void Post(QObject& inbox, std::function<void()> function) {
  QMetaObject::invokeMethod(&inbox, std::move(function), Qt::QueuedConnection);
}

}  // namespace throng::viewer
