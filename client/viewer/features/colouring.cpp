// Colouring agents by a column: the picker, and the legend for the colours that the server chose.
#include <QBoxLayout>
#include <string>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/controls/legend.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/logic/parameters.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr const char* kColourBy = "colour_by";

class Colouring : public Feature, private SimulationListener {
 public:
  explicit Colouring(const Workbench& bench) : Feature(bench) {
    AddLabelled(*Row(control_), picker_, 104);
    bench.pointer_bar.addWidget(control_);
    control_->hide();
    picker_->OnPick([this](const std::string& column) {
      v1::ParameterChange change;
      (*change.mutable_params())[kColourBy].set_string_value(column);
      bench_.shown.Edit(change);
    });
    bench.canvas.AddOverlay(legend_, Canvas::Place::kBottomLeft);
    bench.shown.Subscribe(this);
  }

 private:
  void OnStatus() override { picker_->setEnabled(bench_.shown.steerable()); }

  void OnJoined(const v1::Model& model, bool again) override {
    if (again) return;
    legend_->hide();
    picker_->clear();
    // A model can have a parameter of that name for some other purpose.
    const v1::Parameter* parameter = FindParameter(model, kColourBy);
    if (parameter != nullptr && parameter->kind() == v1::Parameter::KIND_LOOK &&
        !parameter->per()) {
      for (const std::string& choice : parameter->choices()) picker_->Add(choice, Humanise(choice));
    }
    control_->setVisible(picker_->count() > 0);
  }

  void OnSimulation(const v1::Simulation& simulation) override {
    const auto column = simulation.params().find(kColourBy);
    if (column != simulation.params().end()) picker_->Select(column->second.string_value());
  }

  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override {
    legend_->Show(bench_.shown.model(), picture->frame.colour_scale());
  }

  QWidget* control_ = new QWidget;
  theme::Picker* picker_ = new theme::Picker("Colour by");
  Legend* legend_ = new Legend;
};

}  // namespace

void AddColouring(const Workbench& bench) { new Colouring(bench); }

}  // namespace throng::viewer
