// Writes the agents of a kind, or a set of links, to a file.
#include <QAction>
#include <string>
#include <vector>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/controls/choice_dialog.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

// What can be exported, and how.
struct Export {
  std::string what;
  QStringList filters;
  void (*write)(const client::Remote&, const std::string& name, const std::string& set,
                const std::string& path);
};

class Exporting : public Feature, private SimulationListener {
 public:
  explicit Exporting(const Workbench& bench) : Feature(bench) {
    const Export agents{"agents", {"CSV (*.csv)", "NumPy (*.npz)"}, calls::SaveAgents};
    const Export links{"links", agents.filters + QStringList("GraphML (*.graphml)"),
                       calls::SaveLinks};
    bench.menus.Add({Menu::kFile, "Export Agents…", {}, Need::kPicture},
                    [this, agents] { AskSet(agents, client::KindsOf(bench_.shown.model())); });
    links_ = bench.menus.Add({Menu::kFile, "Export Links…", {}, Need::kPicture},
                             [this, links] { AskSet(links, bench_.shown.model().links()); });
    links_->setVisible(false);
    bench.shown.Subscribe(this);
  }

 private:
  void OnJoined(const v1::Model& model, bool /*again*/) override {
    links_->setVisible(!model.links().empty());
  }

  template <typename Sets>
  void AskSet(const Export& how, const Sets& sets) {
    std::vector<Choice> choices;
    choices.reserve(sets.size());
    for (const auto& set : sets) choices.push_back({set.name(), set.help()});
    const std::string name = bench_.shown.simulation().name();
    AskWhich(bench_.window, "Export " + Humanise(how.what),
             QString::fromStdString("Which " + how.what + " do you want to export?"), choices,
             [=, this](const std::string& set) { AskPath(how, name, set); });
  }

  void AskPath(const Export& how, const std::string& name, const std::string& set) {
    const auto save = [=, this, write = how.write](const QString& chosen) {
      const std::string path = chosen.toStdString();
      bench_.connection.Save(path,
                             [=](const client::Remote& remote) { write(remote, name, set, path); });
    };
    AskFileToSave(bench_.window, "Export " + Humanise(set), how.filters,
                  QString::fromStdString(name + '-' + set), save);
  }

  QAction* links_ = nullptr;
};

}  // namespace

void AddExporting(const Workbench& bench) { new Exporting(bench); }

}  // namespace throng::viewer
