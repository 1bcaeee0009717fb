#pragma once

#include <QFrame>
#include <QList>

#include "throng/v1/model.pb.h"
#include "throng/v1/view.pb.h"

class QLabel;

namespace throng::viewer {

// Says what the colours of agents stand for: a swatch for each value if there are few, and
// otherwise a ramp between the least and the greatest. It starts hidden.
class Legend : public QFrame {
 public:
  Legend();

  void Show(const v1::Model& model, const v1::ColourScale& scale);

 private:
  // A patch of colour, and its caption.
  struct Entry {
    QLabel* colour;
    QLabel* caption;
  };

  QLabel* title_;
  QLabel* ramp_;
  QLabel* least_;
  QLabel* most_;
  QList<Entry> swatches_;
};

}  // namespace throng::viewer
