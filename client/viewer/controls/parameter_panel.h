#pragma once

#include <QWidget>
#include <functional>
#include <string>
#include <vector>

#include "client/viewer/controls/editor.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

class QBoxLayout;
class QLabel;

namespace throng::viewer {

class RampEditor;

// A control for every parameter of a model, made from its description alone.
class ParameterPanel : public QWidget {
 public:
  struct Actions {
    std::function<void(const v1::ParameterChange&)> set_parameters;
    std::function<void()> mutate;
  };

  ParameterPanel(v1::Model model, Actions actions);

  void Show(const v1::Simulation& simulation);

 private:
  // One value of a parameter.
  struct Slot {
    std::string key;
    Value initial;
    // The species that it belongs to alone, or -1.
    int species;
    // Null for a part of the ramp.
    Editor* editor;
  };

  // One parameter, or all those of the ramp.
  struct Control {
    const v1::Parameter* parameter;
    std::vector<Slot> slots;
    QWidget* revert_button = nullptr;
    bool at_default = true;
  };

  void AddHeader(QBoxLayout& column);
  QWidget* MakeControl(const v1::Parameter& parameter);
  QWidget* MakeRamp(const std::vector<const v1::Parameter*>& parts);
  // Puts the latest control's rows beside its button.
  QWidget* WithRevertButton(QLayout* rows, const QString& help);
  QLayout* MakeMatrix(Control& control);
  // `species` has an index for each species in the value's key.
  Editor* AddSlot(Control& control, const std::vector<int>& species, const QString& caption);
  void Revert(const Control& control) const;
  void RevertAll() const;
  void TintBySpecies(const v1::Simulation& simulation);

  const v1::Model model_;
  const Actions actions_;
  std::vector<Control> controls_;
  RampEditor* ramp_ = nullptr;
  QLabel* awaiting_reset_;
};

}  // namespace throng::viewer
