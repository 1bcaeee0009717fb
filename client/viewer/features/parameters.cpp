// The generated controls in the sidebar, and the commands for the simulation as a whole.
#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QScrollArea>
#include <algorithm>
#include <functional>

#include "client/viewer/controls/parameter_panel.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"

namespace throng::viewer {
namespace {

class Parameters : public Feature, private SimulationListener {
 public:
  explicit Parameters(const Workbench& bench) : Feature(bench), scroller_(Scroller()) {
    bench.sidebar.addWidget(scroller_, 1);
    mutate_ = bench.menus.Add({Menu::kSimulation, "Mutate", {Qt::Key_M}, Need::kSteering, true},
                              std::bind_front(&ShownSimulation::Mutate, &bench.shown));
    bench.menus.Add({Menu::kSimulation, "Delete…", {}, Need::kSteering, true},
                    [this] { ConfirmDeletion(); });
    bench.shown.Subscribe(this);
  }

 private:
  // The panel alone goes grey, so that a watcher can still scroll through the values.
  void OnStatus() override {
    if (panel_ != nullptr) panel_->setEnabled(bench_.shown.steerable());
  }

  void OnJoined(const v1::Model& model, bool again) override {
    mutate_->setVisible(std::ranges::any_of(model.parameters(), &v1::Parameter::mutate_size));
    if (again) return;
    panel_ = new ParameterPanel(
        model, {.set_parameters = std::bind_front(&ShownSimulation::Edit, &bench_.shown),
                .mutate = std::bind_front(&ShownSimulation::Mutate, &bench_.shown)});
    scroller_->setWidget(panel_);
  }

  void OnSimulation(const v1::Simulation& simulation) override { panel_->Show(simulation); }

  void ConfirmDeletion() {
    const std::string name = bench_.shown.simulation().name();
    QDialog* dialog = MakeDialog(bench_.window, "Delete the Simulation");
    auto* column = new QVBoxLayout(dialog);
    column->setSpacing(14);
    column->addWidget(PlainLabel("Delete “" + QString::fromStdString(name) +
                                 "” from the server?\nIt goes for everyone who is using it."));
    AddDialogButtons(*dialog, *column, "Delete", [this, dialog, name] {
      dialog->accept();
      bench_.connection.Run(Lane::kControl, [name](const client::Remote& remote) -> Then {
        calls::Delete(remote, name);
        return {};
      });
    });
    dialog->open();
  }

  QScrollArea* scroller_;
  QAction* mutate_ = nullptr;
  ParameterPanel* panel_ = nullptr;
};

}  // namespace

void AddParameters(const Workbench& bench) { new Parameters(bench); }

}  // namespace throng::viewer
