// Opens and saves scenes, checkpoints and recordings, from the menu and by drag and drop.
#include <QDir>
#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QPainter>
#include <QUrl>
#include <functional>
#include <optional>
#include <utility>

#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/features/input_loading.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

class Files : public Feature {
 public:
  explicit Files(const Workbench& bench) : Feature(bench) {
    Menus& menus = bench.menus;
    const OnPath open = [this](const QString& path) { Open(path); };
    menus.Add({Menu::kFile, "Open…", {QKeySequence("Ctrl+O")}, Need::kControl, true}, [this, open] {
      AskFileToOpen(bench_.window, "Open",
                    {QString("Scenes, checkpoints and tables (*.toml *.png *.throng %1)")
                         .arg(kTablePatterns)},
                    open);
    });
    menus.Add({Menu::kFile, "Open a Model's Folder…", {}, Need::kControl},
              [this, open] { AskFolder(bench_.window, "Open a Model's Folder", open); });
    menus.Add({Menu::kFile, "Save Scene…", {QKeySequence("Ctrl+S")}, Need::kPicture, true},
              [this] { SaveScene(); });
    menus.Add({Menu::kFile, "Save Checkpoint…", {QKeySequence("Ctrl+Shift+S")}, Need::kPicture},
              [this] {
                Save("Save Checkpoint", "Checkpoints (*.throng)",
                     QString("-%1").arg(bench_.shown.simulation().step()), calls::SaveCheckpoint);
              });
    menus.Add({Menu::kFile, "Export Recording…", {QKeySequence("Ctrl+E")}, Need::kPicture}, [this] {
      Save("Export Recording", "Recordings (*.throng)", "-recording", calls::SaveRecording);
    });

    bench.window.setAcceptDrops(true);
    bench.window.installEventFilter(this);
    bench.canvas.AddPainter([this](QPainter& painter) {
      if (!hovering_) return;
      painter.setPen(QPen(theme::kAccent, 2, Qt::DashLine));
      painter.drawRoundedRect(bench_.canvas.rect().adjusted(6, 6, -6, -6), 8, 8);
    });
  }

 private:
  using Writer =
      std::function<void(const client::Remote&, const std::string& name, const std::string& path)>;

  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->type() == QEvent::DragLeave) SetHovering(false);
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (urls.isEmpty() || !urls.front().isLocalFile()) return false;
    // A move would have the sender delete the file.
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    SetHovering(event->type() == QEvent::DragEnter);
    if (event->type() == QEvent::DragEnter) return true;

    if (urls.size() > 1) {
      bench_.notice.Warn("Drop one file or folder at a time.");
    } else {
      Open(urls.front().toLocalFile());
    }
    return true;
  }

  void SetHovering(bool hovering) {
    hovering_ = hovering;
    bench_.canvas.update();
  }

  void Open(const QString& path) {
    const QFileInfo file(path);
    if (file.isDir() || !QDir::match(kTablePatterns, file.fileName())) {
      bench_.shown.Open({.name = path.toStdString()});
      return;
    }
    if (!bench_.shown.live()) {
      bench_.notice.Warn("A table needs a simulation to go into. Pick a model first.");
      return;
    }
    LoadTable(bench_, path);
  }

  void SaveScene() {
    const Viewport& viewport = bench_.canvas.viewport();
    std::optional<v1::Camera> camera;
    if (!viewport.uses_scene_camera()) camera = viewport.camera();
    Save("Save Scene", "Scenes (*.toml)", "",
         [camera](const client::Remote& remote, const std::string& name, const std::string& path) {
           calls::SaveScene(remote, name, camera, path);
         });
  }

  void Save(const QString& title, const QString& filter, const QString& tail, Writer write) {
    const std::string name = bench_.shown.simulation().name();
    AskFileToSave(bench_.window, title, {filter}, QString::fromStdString(name) + tail,
                  [this, name, write = std::move(write)](const QString& chosen) {
                    const std::string path = chosen.toStdString();
                    bench_.connection.Save(
                        path, [=](const client::Remote& remote) { write(remote, name, path); });
                  });
  }

  bool hovering_ = false;
};

}  // namespace

void AddFiles(const Workbench& bench) { new Files(bench); }

}  // namespace throng::viewer
