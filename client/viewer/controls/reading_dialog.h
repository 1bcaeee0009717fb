#pragma once

#include <QString>
#include <functional>

#include "throng/v1/scene.pb.h"

class QWidget;

namespace throng::viewer {

// Shows what is amiss with a table, and offers the server's advice for the user to accept or alter.
// `accepted` gets what is to be added to the reading.
void AskHowToRead(QWidget& window, const QString& title, const v1::ReadingAdvice& advice,
                  std::function<void(const v1::Reading&)> accepted);

}  // namespace throng::viewer
