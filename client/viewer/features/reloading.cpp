// Reloads a model that was opened from its folder whenever one of its files is saved.
#include <QAction>
#include <QTimer>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/lib/calls/model_watcher.h"
#include "client/lib/remote.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

class Reloading : public Feature, private SimulationListener {
 public:
  explicit Reloading(const Workbench& bench)
      : Feature(bench),
        check_(bench.menus.AddToggle({Menu::kSimulation, "Check the Model as It Runs"},
                                     [this](bool /*on*/) { due_ = folder_.has_value(); })) {
    check_->setChecked(true);
    connect(&timer_, &QTimer::timeout, this, [this] { Poll(); });
    bench.shown.Subscribe(this);
  }

 private:
  // Only the job that is under way touches it.
  using Watcher = std::shared_ptr<std::optional<client::ModelWatcher>>;

  void OnJoined(const v1::Model& /*model*/, bool /*again*/) override {
    const Origin* origin = bench_.shown.origin();
    folder_ = origin ? client::ModelFolderAt(origin->source.name) : std::nullopt;
    folder_ ? timer_.start(client::ModelWatcher::kInterval) : timer_.stop();
  }

  void Poll() {
    if (busy_ || !folder_ || !bench_.shown.live()) return;
    busy_ = true;
    const std::string name = bench_.shown.simulation().name();
    Watcher& watcher = watchers_[name];
    if (!watcher) watcher = std::make_shared<Watcher::element_type>();
    const auto look = [this, name, watcher, folder = *folder_](const client::Remote&) -> Then {
      if (!*watcher) watcher->emplace(folder);
      return [this, name, watcher, saved = (*watcher)->Poll()] {
        busy_ = std::exchange(due_, false) || saved;
        if (busy_) Reload(name, (*watcher)->source());
      };
    };
    bench_.connection.Run(Lane::kQuery, look,
                          [this](const Failure& /*failure*/) { busy_ = false; });
  }

  void Reload(const std::string& name, const v1::ModelSource& source) {
    auto request = client::Named<v1::ReloadModelRequest>(name);
    *request.mutable_source() = source;
    request.set_checked(check_->isChecked());
    const auto reload = [this, request](const client::Remote& remote) -> Then {
      return [this, response = remote.Call(&client::Stub::ReloadModel, request)] {
        busy_ = false;
        std::string news = client::DescribeReload(response);
        for (const std::string& warning : response.warnings()) news += "; " + warning;
        bench_.notice.Confirm(Sentence(news));
      };
    };
    bench_.connection.RunAs("Compiling " + source.name(), reload, [this](const Failure& failure) {
      busy_ = false;
      // It replaces the news of an earlier success. The window goes on showing it afterwards.
      bench_.notice.Warn(QString::fromStdString(failure.reason));
    });
  }

  QAction* check_;
  QTimer timer_;
  std::optional<std::filesystem::path> folder_;
  // By simulation, so that what is saved while another is shown counts too.
  std::map<std::string, Watcher> watchers_;
  bool busy_ = false;
  // Whether to reload without a save.
  bool due_ = false;
};

}  // namespace

void AddReloading(const Workbench& bench) { new Reloading(bench); }

}  // namespace throng::viewer
