// Undo and redo of parameter changes, with a history for each simulation.
#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <algorithm>
#include <map>
#include <utility>

#include "client/viewer/features/feature.h"
#include "client/viewer/logic/edit_history.h"

namespace throng::viewer {
namespace {

class Undo : public Feature, private ConnectionListener, private SimulationListener {
 public:
  explicit Undo(const Workbench& bench)
      : Feature(bench),
        undo_(bench.menus.Add({Menu::kEdit, "Undo", {QKeySequence("Ctrl+Z")}},
                              [this] { Apply(&EditHistory::Undo); })),
        redo_(bench.menus.Add(
            {Menu::kEdit, "Redo", {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")}},
            [this] { Apply(&EditHistory::Redo); })) {
    qApp->installEventFilter(this);
    Offer();
    bench.connection.Subscribe(this);
    bench.shown.Subscribe(this);
  }

 private:
  // A gesture lasts from one press of a button or key to the next, so a drag is one change.
  bool eventFilter(QObject* /*target*/, QEvent* event) override {
    const bool key =
        event->type() == QEvent::KeyPress && !static_cast<QKeyEvent*>(event)->isAutoRepeat();
    if (key || event->type() == QEvent::MouseButtonPress ||
        event->type() == QEvent::MouseButtonDblClick)
      in_gesture_ = false;
    return false;
  }

  void OnStatus() override { Offer(); }
  void OnSimulation(const v1::Simulation& /*simulation*/) override { Offer(); }

  void OnListing(const std::vector<v1::Simulation>& simulations) override {
    std::erase_if(histories_, [&](const auto& entry) {
      return entry.first != bench_.shown.simulation().name() &&
             std::ranges::count(simulations, entry.first, &v1::Simulation::name) == 0;
    });
  }

  void OnJoined(const v1::Model& /*model*/, bool again) override {
    const bool same_name =
        std::exchange(name_, bench_.shown.simulation().name()) == bench_.shown.simulation().name();
    if (same_name && !again) History() = {};
  }

  void OnEdit(const std::vector<std::string>& keys) override {
    History().Record(keys, bench_.shown.simulation(), std::exchange(in_gesture_, true));
    undo_->setEnabled(true);
  }

  void Apply(decltype(&EditHistory::Undo) move) {
    ShownSimulation& shown = bench_.shown;
    if (const auto change = (History().*move)(shown.model(), shown.simulation())) {
      shown.SetParameters(*change);
    }
    Offer();
  }

  void Offer() {
    const ShownSimulation& shown = bench_.shown;
    undo_->setEnabled(shown.steerable() && History().CanUndo(shown.simulation()));
    redo_->setEnabled(shown.steerable() && History().CanRedo(shown.simulation()));
  }

  EditHistory& History() { return histories_[name_]; }

  QAction* undo_;
  QAction* redo_;
  std::map<std::string, EditHistory> histories_;
  std::string name_;
  bool in_gesture_ = false;
};

}  // namespace

void AddUndo(const Workbench& bench) { new Undo(bench); }

}  // namespace throng::viewer
