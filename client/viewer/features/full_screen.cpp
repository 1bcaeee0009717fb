// Gives the picture the whole window, or the whole screen.
#include <QAction>
#include <QKeyEvent>

#include "client/viewer/features/feature.h"

namespace throng::viewer {
namespace {

class FullScreen : public Feature {
 public:
  explicit FullScreen(const Workbench& bench)
      : Feature(bench),
        bare_(
            bench.menus.AddToggle({Menu::kView, "Picture Only", {Qt::Key_H}, Need::kNothing, true},
                                  [this](bool on) { SetBare(on); })),
        full_(bench.menus.AddToggle({Menu::kView, "Full Screen", {Qt::Key_F11}},
                                    [this](bool on) { SetFull(on); })) {
    bench.window.installEventFilter(this);
  }

 private:
  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    // The window manager has ways of its own into and out of full screen.
    if (event->type() == QEvent::WindowStateChange) full_->setChecked(bench_.window.isFullScreen());
    // An Escape gets here only if no widget has had a use for it.
    if (event->type() != QEvent::KeyPress ||
        static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
      return false;
    full_->setChecked(false);
    bare_->setChecked(false);
    return false;
  }

  void SetBare(bool bare) {
    bench_.window.setFocus();
    for (QWidget* widget : bench_.surroundings) widget->setVisible(!bare);
    if (bare) bench_.notice.Confirm("H shows the controls, and Escape goes back");
  }

  void SetFull(bool full) {
    bare_->setChecked(full);
    if (full == bench_.window.isFullScreen()) return;
    bench_.window.setWindowState(bench_.window.windowState() ^ Qt::WindowFullScreen);
  }

  QAction* bare_;
  QAction* full_;
};

}  // namespace

void AddFullScreen(const Workbench& bench) { new FullScreen(bench); }

}  // namespace throng::viewer
