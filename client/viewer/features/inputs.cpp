// Reads a picture or a CSV file into one of the inputs that the model declares.
#include <QAction>
#include <QMenu>
#include <string>

#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/features/input_loading.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

class Inputs : public Feature, private SimulationListener {
 public:
  explicit Inputs(const Workbench& bench)
      : Feature(bench),
        choices_(new QMenu(&bench.window)),
        load_(bench.menus.Add({Menu::kFile, "Load an Input", {}, Need::kSteering}, [] {})) {
    load_->setMenu(choices_);
    bench.shown.Subscribe(this);
  }

 private:
  void OnJoined(const v1::Model& model, bool /*again*/) override {
    load_->setVisible(!model.inputs().empty());
    choices_->clear();
    for (const v1::Input& input : model.inputs()) {
      QAction* choice = choices_->addAction(Humanise(input.name()) + "…");
      connect(choice, &QAction::triggered, this, [this, input] { Ask(input); });
    }
  }

  void Ask(const v1::Input& input) {
    const bool mask = input.type() == v1::Input::TYPE_MASK;
    const QString pictures = "*.png *.jpg *.jpeg *.webp";
    AskFileToOpen(
        bench_.window, "Load " + Humanise(input.name()),
        {mask ? QString("Pictures and points (%1 %2 *.tsp)").arg(pictures, kTablePatterns)
              : QString("Pictures (%1)").arg(pictures)},
        [this, name = input.name()](const QString& path) { LoadInput(bench_, name, path); });
  }

  QMenu* choices_;
  QAction* load_;
};

}  // namespace

void AddInputs(const Workbench& bench) { new Inputs(bench); }

}  // namespace throng::viewer
