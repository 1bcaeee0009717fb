#pragma once

#include <QColor>
#include <QList>
#include <QWidget>
#include <functional>
#include <vector>

#include "client/viewer/look/theme.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

class QLabel;

namespace throng::viewer {

class Swatch;

// One control for all the parameters of the colour ramp.
class RampEditor : public QWidget {
 public:
  // `parts` are from RampParameters. Each of the user's edits is one change, with the count and
  // every colour that is used.
  RampEditor(const std::vector<const v1::Parameter*>& parts,
             std::function<void(const v1::ParameterChange&)> on_edit);

  void Show(const v1::Simulation& simulation);

 private:
  using Colours = QList<QColor>;

  void ShowColours(const Colours& colours);
  void Edit(const Colours& colours);
  // These two leave the ramp's ends as they are.
  void AddColour();
  void RemoveColour();

  const std::function<void(const v1::ParameterChange&)> on_edit_;
  Colours colours_;
  theme::Picker* named_ = new theme::Picker("Ramp");
  QLabel* strip_;
  std::vector<Swatch*> swatches_;
  QToolButton* add_;
  QToolButton* remove_;
};

}  // namespace throng::viewer
