// Reads a picture or a CSV file into one of the inputs that the model declares.
#include <QAction>
#include <QFileInfo>
#include <QMenu>
#include <string>

#include "client/lib/upload.h"
#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

class Inputs : public Feature {
 public:
  explicit Inputs(const Workbench& bench)
      : Feature(bench),
        choices_(new QMenu(&bench.window)),
        load_(bench.menus.Add({Menu::kFile, "Load an Input", {}, Need::kSteering}, [] {})) {
    load_->setMenu(choices_);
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
    AskFileToOpen(bench_.window, "Load " + Humanise(input.name()),
                  {mask ? "Pictures and points (*.png *.jpg *.jpeg *.webp *.csv)"
                        : "Pictures (*.png *.jpg *.jpeg *.webp)"},
                  [this, name = input.name()](const QString& path) { Load(name, path); });
  }

  void Load(const std::string& input, const QString& path) {
    const QString title = QFileInfo(path).fileName();
    const auto load = [=, this, name = bench_.session.simulation().name()](
                          const client::Remote& remote) -> Session::Then {
      QStringList warnings;
      client::InputFile file(path.toStdString());
      client::WriteInput(remote, name, input, file, [&](const std::string& line) {
        warnings << QString::fromStdString(line);
      });
      return [this, title, warnings] {
        warnings.empty() ? bench_.notice.Confirm("Read " + title)
                         : bench_.notice.Warn(warnings.join('\n'));
      };
    };
    bench_.session.RunAs("Reading " + title.toStdString(), load);
  }

  QMenu* choices_;
  QAction* load_;
};

}  // namespace

void AddInputs(const Workbench& bench) { new Inputs(bench); }

}  // namespace throng::viewer
