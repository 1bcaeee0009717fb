// Quits without cutting a file short, and remembers the window's place.
#include <QCloseEvent>
#include <QSettings>
#include <QTimer>

#include "client/viewer/features/feature.h"

namespace throng::viewer {
namespace {

constexpr const char* kGeometryKey = "geometry";

class Quitting : public Feature, private ConnectionListener {
 public:
  explicit Quitting(const Workbench& bench) : Feature(bench) {
    bench.menus.Add({Menu::kFile, "Quit", {QKeySequence("Ctrl+Q")}, Need::kNothing, true},
                    [this] { bench_.window.close(); });
    bench.window.restoreGeometry(QSettings().value(kGeometryKey).toByteArray());
    bench.window.setWindowState(bench.window.windowState() & ~Qt::WindowFullScreen);
    bench.window.installEventFilter(this);
    bench.connection.Subscribe(this);
  }

 private:
  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->type() != QEvent::Close) return false;
    if (bench_.connection.saving() && !waiting_) {
      waiting_ = true;
      bench_.notice.Warn("The viewer will quit once the file is saved. Quit again to give it up.");
      event->ignore();
      return true;
    }
    QSettings().setValue(kGeometryKey, bench_.window.saveGeometry());
    return false;
  }

  void OnDone(const std::string& /*message*/) override {
    if (waiting_ && !bench_.connection.saving())
      QTimer::singleShot(0, this, [this] { bench_.window.close(); });
  }

  // The user has to see that the file was not saved.
  void OnRefused(const std::string& /*reason*/) override { waiting_ = false; }

  bool waiting_ = false;
};

}  // namespace

void AddQuitting(const Workbench& bench) { new Quitting(bench); }

}  // namespace throng::viewer
