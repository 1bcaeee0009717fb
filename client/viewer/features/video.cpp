// Films the view as it is shown.
#include <QAction>
#include <QFileInfo>
#include <QLabel>
#include <QStandardPaths>
#include <QTime>
#include <cstdio>
#include <memory>

#include "client/viewer/controls/file_dialogs.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/link/post.h"
#include "client/viewer/look/text.h"
#include "client/viewer/picture/film.h"

namespace throng::viewer {
namespace {

constexpr const char* kStartTitle = "Record Video…";

class Video : public Feature, private SimulationListener {
 public:
  explicit Video(const Workbench& bench)
      : Feature(bench),
        badge_(bench.status.AddBadge("filming", "alarm")),
        action_(bench.menus.Add({Menu::kFile, kStartTitle, {QKeySequence("Ctrl+R")}},
                                [this] { film_ ? Stop() : AskPath(); })) {
    action_->setEnabled(false);
    bench.on_interruption.push_back([this] {
      if (film_) film_->BreakOff(Film::Clock::now());
    });
    bench.shown.Subscribe(this);
  }

 private:
  void OnStatus() override { action_->setEnabled(film_ || bench_.shown.live()); }

  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override {
    if (!film_ || stopping_) return;
    film_->Add(picture, Film::Clock::now());
    badge_->setText("● Recording " + QTime(0, 0)
                                         .addSecs(static_cast<int>(film_->seconds()))
                                         .toString(film_->seconds() < 3600 ? "m:ss" : "h:mm:ss"));
  }

  void AskPath() {
    QStringList filters = {"Animated WebP (*.webp)"};
    if (!QStandardPaths::findExecutable("ffmpeg").isEmpty()) {
      filters.prepend("MP4 (*.mp4)");
      filters << "WebM (*.webm)" << "ProRes (*.mov)" << "GIF (*.gif)";
    }
    AskFileToSave(bench_.window, "Record Video", filters,
                  QString::fromStdString(bench_.shown.simulation().name()),
                  [this](const QString& path) { Start(path); });
  }

  void Start(const QString& path) {
    const QString file = QFileInfo(path).fileName();
    film_ = std::make_unique<Film>(path.toStdString(), [this, file](const std::string& failure) {
      // The window may have gone by now.
      if (!failure.empty()) std::fprintf(stderr, "throng-viewer: %s\n", failure.c_str());
      Post(*this, [this, file, failure] { End(file, failure); });
    });
    stopping_ = false;
    action_->setText("Stop Recording");
    badge_->show();
    bench_.notice.Confirm("Recording. " + action_->shortcut().toString(QKeySequence::NativeText) +
                          " stops it.");
    if (bench_.canvas.picture()) OnPicture(bench_.canvas.picture());
  }

  void Stop() {
    stopping_ = true;
    film_->Finish(Film::Clock::now());
    badge_->setText("Finishing the video…");
  }

  void End(const QString& file, const std::string& failure) {
    const QString length = FormatNumber(film_->seconds(), 3) + " s";
    failure.empty()
        ? bench_.notice.Confirm("Saved " + file + ", " + length + " long")
        : bench_.notice.Warn(file + " was not saved: " + QString::fromStdString(failure));
    film_.reset();
    action_->setText(kStartTitle);
    badge_->hide();
    OnStatus();
  }

  QLabel* badge_;
  QAction* action_;
  std::unique_ptr<Film> film_;
  bool stopping_ = false;
};

}  // namespace

void AddVideo(const Workbench& bench) { new Video(bench); }

}  // namespace throng::viewer
