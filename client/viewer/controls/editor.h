#pragma once

#include <QWidget>
#include <functional>

#include "client/viewer/logic/parameters.h"
#include "throng/v1/model.pb.h"

namespace throng::viewer {

// The control for one value of a parameter. It checks nothing: the server alone judges values.
class Editor : public QWidget {
 public:
  struct Setup {
    const v1::Parameter& parameter;
    // The value's key, such as "speed.0". It names the widgets, for screen readers and tests.
    QString key;
    QString caption;
    // Whether it is a cell of a matrix, with little room and no caption.
    bool cell = false;
    // Called for the user's edits, and never from Show.
    std::function<void(const Value&)> on_edit;
  };

  // Shows the value, unless the user is in the middle of changing it.
  virtual void Show(const Value& value) = 0;
  // Marks it with the colour of its species, where it has a part to colour.
  virtual void SetTint(QColor /*tint*/) {}
};

}  // namespace throng::viewer
