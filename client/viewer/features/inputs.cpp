// Reads a file into a kind of agent, a set of links, or one of the inputs that the model declares.
#include <QAction>
#include <QMenu>
#include <string>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/features/input_loading.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

QString FilterFor(v1::Input::Type type) {
  const QString pictures = "*.png *.jpg *.jpeg *.webp";
  switch (type) {
    case v1::Input::TYPE_MASK:
      return QString("Pictures and points (%1 %2 *.tsp)").arg(pictures, kTablePatterns);
    case v1::Input::TYPE_NUMBERS:
      return QString("Numbers (%1)").arg(kTablePatterns);
    default:
      return QString("Pictures (%1)").arg(pictures);
  }
}

class Inputs : public Feature, private SimulationListener {
 public:
  explicit Inputs(const Workbench& bench) : Feature(bench), choices_(new QMenu(&bench.window)) {
    bench.menus.Add({Menu::kFile, "Load an Input", {}, Need::kSteering}, [] {})->setMenu(choices_);
    bench.shown.Subscribe(this);
  }

 private:
  void OnJoined(const v1::Model& model, bool /*again*/) override {
    choices_->clear();
    for (const v1::AgentKind& kind : client::KindsOf(model)) {
      Offer(kind.name(), QString("Tables (%1)").arg(kTablePatterns));
    }
    for (const v1::LinkSet& links : model.links()) {
      Offer(links.name(), QString("Edge lists (%1)").arg(kTablePatterns));
    }
    for (const v1::Input& input : model.inputs()) Offer(input.name(), FilterFor(input.type()));
  }

  void Offer(const std::string& input, const QString& filter) {
    QAction* choice = choices_->addAction(Humanise(input) + "…");
    choice->setObjectName("Load " + Humanise(input));
    connect(choice, &QAction::triggered, this, [=, this] {
      AskFileToOpen(bench_.window, choice->objectName(), {filter},
                    [this, input](const QString& path) { LoadInput(bench_, input, path); });
    });
  }

  QMenu* choices_;
};

}  // namespace

void AddInputs(const Workbench& bench) { new Inputs(bench); }

}  // namespace throng::viewer
