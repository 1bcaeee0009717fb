// Writes the agents of a kind, or a set of links, as a table.
#include <QAction>
#include <string>
#include <vector>

#include "client/viewer/controls/choice_dialog.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/logic/kinds.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

class Exporting : public Feature, private SimulationListener {
 public:
  explicit Exporting(const Workbench& bench) : Feature(bench) {
    bench.menus.Add({Menu::kFile, "Export Agents…", {}, Need::kPicture},
                    [this] { Export("agents", KindsOf(bench_.shown.model()), calls::SaveAgents); });
    links_ = bench.menus.Add({Menu::kFile, "Export Links…", {}, Need::kPicture}, [this] {
      Export("links", bench_.shown.model().links(), calls::SaveLinks);
    });
    links_->setVisible(false);
    bench.shown.Subscribe(this);
  }

 private:
  using Writer = void (*)(const client::Remote&, const std::string& name, const std::string& set,
                          const std::string& path);

  void OnJoined(const v1::Model& model, bool /*again*/) override {
    links_->setVisible(!model.links().empty());
  }

  template <typename Sets>
  void Export(const std::string& what, const Sets& sets, Writer write) {
    std::vector<Choice> choices;
    choices.reserve(sets.size());
    for (const auto& set : sets) choices.push_back({set.name(), set.help()});
    const std::string name = bench_.shown.simulation().name();
    AskWhich(bench_.window, "Export " + Humanise(what),
             QString::fromStdString("Which " + what + " do you want to export?"), choices,
             [=, this](const std::string& set) { AskPath(name, set, write); });
  }

  void AskPath(const std::string& name, const std::string& set, Writer write) {
    AskFileToSave(bench_.window, "Export " + Humanise(set), {"CSV (*.csv)", "NumPy (*.npz)"},
                  QString::fromStdString(name + '-' + set), [=, this](const QString& chosen) {
                    const std::string path = chosen.toStdString();
                    bench_.connection.Save(
                        path, [=](const client::Remote& remote) { write(remote, name, set, path); });
                  });
  }

  QAction* links_ = nullptr;
};

}  // namespace

void AddExporting(const Workbench& bench) { new Exporting(bench); }

}  // namespace throng::viewer
