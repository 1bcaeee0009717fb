// What the viewer opens, saves, films and copies.
#include <webp/demux.h>

#include <QClipboard>
#include <QFile>
#include <QFileInfo>
#include <QSpinBox>
#include <QStandardPaths>
#include <chrono>
#include <utility>
#include <vector>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/picture/film.h"
#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

using namespace std::chrono_literals;

constexpr const char* kScene = R"(model = "physarum"
[params]
agents = 500
width = 64
height = 48
)";

class FilesTest : public WindowTest {
 protected:
  QString Save(QWidget& window, const char* keys, const QString& name) const {
    const QString path = folder_.filePath(name);
    user::Press(window, keys);
    user::ChooseFile(window, path);
    EXPECT_TRUE(WillSay(window, "notice", "Saved " + name));
    return path;
  }

  // Returns the name of the new simulation.
  static std::string Drop(MainWindow& window, const QString& path) {
    user::Drop(window, path);
    EXPECT_TRUE(
        Eventually([&] { return window.windowTitle().contains(QFileInfo(path).fileName()); }));
    return window.shown().simulation().name();
  }

  // Runs a copied script, and expects the picture that the server draws of what is shown.
  void ExpectReproduces(MainWindow& window, const char* keys,
                        const QStringList& interpreter) const {
    user::Press(window, keys);
    const QString script = QGuiApplication::clipboard()->text();
    const QString picture =
        folder_.filePath(QString::fromStdString(window.shown().model().name()) + ".png");
    QFile::remove(picture);
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.start(interpreter.front(), interpreter.mid(1) << script);
    ASSERT_TRUE(process.waitForFinished(kPatienceMilliseconds));
    ASSERT_EQ(process.exitCode(), 0)
        << script.toStdString() << process.readAllStandardError().toStdString();

    v1::RenderImageRequest request;
    request.set_name(window.shown().simulation().name());
    *request.mutable_view() = CanvasOf(window)->viewport().View(1, false);
    grpc::ClientContext context;
    const auto pieces = connection_->stub().RenderImage(&context, request);
    QByteArray expected;
    for (v1::RenderImageResponse piece; pieces->Read(&piece);)
      expected += QByteArray::fromStdString(piece.data());
    ASSERT_TRUE(pieces->Finish().ok());
    EXPECT_TRUE(QImage(picture) == QImage::fromData(expected)) << script.toStdString();
  }

  void ExpectBothReproduce(MainWindow& window) const {
    ExpectReproduces(window, "Ctrl+Shift+C", {"sh", "-c"});
    ExpectReproduces(window, "Ctrl+Shift+P",
                     {qEnvironmentVariable("THRONG_PYTHON", "python3"), "-B", "-c"});
  }

  // Pauses what has begun to play, and takes it to this step from a reset.
  void Rewind(MainWindow& window, int steps) const {
    const std::string name = window.shown().simulation().name();
    ASSERT_TRUE(Eventually([&] { return Get(name).state() == v1::Simulation::STATE_PLAYING; }));
    // Frames lag, so one from before the reset must not pass for the one that is awaited.
    const auto shown_step = [&] {
      return static_cast<int>(CanvasOf(window)->picture()->frame.step());
    };
    HashAfterStep(name, steps + 1);
    ASSERT_TRUE(Eventually([&] { return shown_step() > steps; }));
    const uint64_t seed = Get(name).seed();
    user::Press(window, "Shift+R");
    ASSERT_TRUE(Eventually([&] { return Get(name).seed() != seed; }));
    HashAfterStep(name, steps);
    ASSERT_TRUE(Eventually([&] {
      const v1::Simulation& shown = window.shown().simulation();
      return shown.seed() != seed && std::cmp_equal(shown.step(), steps) && shown_step() == steps;
    }));
  }
};

TEST_F(FilesTest, ACheckpointAndASceneComeBackByDragAndDrop) {
  const auto window = CreateAndOpen("shown");
  user::Type(*window, "diffusion", "0.625");
  AwaitCommands(*window, "shown");
  const std::string hash = HashAfterStep("shown", 3);
  user::Press(*window, "+");
  const double zoom = CanvasOf(*window)->viewport().zoom();
  const QString scene = Save(*window, "Ctrl+S", "my scène.toml");
  const QString checkpoint = Save(*window, "Ctrl+Shift+S", "state.throng");

  const v1::Simulation loaded = Get(Drop(*window, checkpoint));
  EXPECT_NE(loaded.name(), "shown");
  EXPECT_EQ(loaded.hash(), hash);
  EXPECT_EQ(Number(Drop(*window, scene), "diffusion"), 0.625);
  EXPECT_TRUE(Eventually([&] { return CanvasOf(*window)->viewport().zoom() == zoom; }));
}

TEST_F(FilesTest, ABadFileOrPathIsExplainedAndChangesNothing) {
  const auto window = CreateAndOpen("shown");
  user::Drop(*window, Write("cut.throng", "not a checkpoint"));
  EXPECT_TRUE(WillSay(*window, "notice", "cut.throng"));
  user::Press(*window, "Ctrl+R");
  user::ChooseFile(*window, folder_.filePath("film.avi"));
  EXPECT_TRUE(WillSay(*window, "notice", "film.avi was not saved"));
  EXPECT_EQ(List().size(), 1);

  user::Drop(*window, Write("two.csv", "x,y\n1,2\n3,4\n"));
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "agents") == "2"; }));
}

TEST_F(FilesTest, ATableOfAnotherProgramIsReadAsTheUserChooses) {
  const auto window = CreateAndOpen("shown");
  user::Drop(*window, Write("tracks.TXT", "t xcor ycor b\n0 1 2 9\n1 3 4 8\n1 5 6 7\n"));
  ASSERT_TRUE(Eventually([&] { return window->findChild<QLineEdit*>("Rows at t") != nullptr; }));
  EXPECT_EQ(user::Find<QComboBox>(*window, "Column for x")->currentText(), "xcor");
  user::Pick(*window, "Column for y", "b");
  user::Type(*window, "Rows at t", "last");
  EXPECT_TRUE(WillSay(*window, "notice", "ignoring column 3 ('ycor')"));
  EXPECT_TRUE(Eventually([&] { return user::Read(*window, "agents") == "2"; }));
}

TEST_F(FilesTest, AnEndingOfAnotherFormatIsRefusedWithTheValidOne) {
  const auto window = CreateAndOpen("shown");
  const auto expect_refused = [&](const char* keys, const QString& name, const QString& valid) {
    user::Press(*window, keys);
    user::ChooseFile(*window, folder_.filePath(name));
    EXPECT_TRUE(WillSay(*window, "notice", name + "' must end in " + valid));
    EXPECT_FALSE(QFile::exists(folder_.filePath(name)));
  };
  expect_refused("Ctrl+S", "scene.throng", ".toml");
  expect_refused("Ctrl+Shift+S", "state.toml", ".throng");
  expect_refused("Ctrl+E", "run.mp4", ".throng");
}

TEST_F(FilesTest, ARecordingReplaysItsStrokesAndAWrongHashIsReported) {
  const auto window = CreateAndOpen("shown");
  HashAfterStep("shown", 2);
  QTest::mouseClick(CanvasOf(*window), Qt::LeftButton);
  AwaitCommands(*window, "shown");
  HashAfterStep("shown", 3);
  const std::string replay = Drop(*window, Save(*window, "Ctrl+E", "run.throng"));
  ASSERT_TRUE(Eventually([&] { return Get(replay).step() > 5; }));
  EXPECT_EQ(Get(replay).replay().matched_step(), 5);
  EXPECT_TRUE(WillSay(*window, "replay", "match"));

  Drop(*window, Write("wrong.toml",
                      QByteArray(kScene) + "[[commands]]\nstep = 4\nhash = '0000000000000000'\n"));
  EXPECT_TRUE(WillSay(*window, "replay", "diverged by step 4"));
  EXPECT_TRUE(WillSay(*window, "notice", "results were corrected"));
}

TEST_F(FilesTest, TheScenesCameraMovesUntilTheUserTakesIt) {
  const QString path = Write(
      "film.toml", QByteArray(kScene) + "[[keyframes]]\nstep = 100000\ncamera = { zoom = 9000 }\n");
  const auto window = Open({path.toStdString()});
  const auto shown_zoom = [&] { return CanvasOf(*window)->picture()->frame.camera().zoom(); };
  ASSERT_TRUE(Eventually([&] { return shown_zoom() > 1; }));
  user::Press(*window, "F");
  ASSERT_TRUE(Eventually([&] { return shown_zoom() == 1; }));
  user::Press(*window, "C");
  EXPECT_TRUE(Eventually([&] { return shown_zoom() > 1; }));
}

TEST_F(FilesTest, AScreenshotHasTheSizeAndFormatThatWereAskedFor) {
  const auto window = CreateAndOpen("shown");
  user::Press(*window, "Ctrl+P");
  user::Pick(*window, "Size", "4K");
  EXPECT_EQ(user::Find<QSpinBox>(*window, "Width")->value(), 3840);
  user::Find<QSpinBox>(*window, "Width")->setValue(1001);
  user::Find<QSpinBox>(*window, "Height")->setValue(77);
  user::Click(*window, "Save…");
  user::ChooseFile(*window, folder_.filePath("shot"));
  ASSERT_TRUE(WillSay(*window, "notice", "Saved shot.png"));
  EXPECT_EQ(QImage(folder_.filePath("shot.png")).size(), QSize(1001, 77));

  // The dialog remembers what it was told.
  const auto save_again = [&](const QString& name, const std::function<void()>& choose) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    user::Press(*window, "Ctrl+P");
    choose();
    user::Click(*window, "Save…");
    user::ChooseFile(*window, folder_.filePath(QFileInfo(name).baseName()));
    EXPECT_TRUE(WillSay(*window, "notice", "Saved " + name));
    return folder_.filePath(name);
  };
  const QImage poster(save_again("poster.png", [&] {
    user::Find<QSpinBox>(*window, "Width")->setValue(16'384);
    user::Find<QSpinBox>(*window, "Height")->setValue(8);
    user::Pick(*window, "Format", "PNG, 16 bits");
    user::Pick(*window, "Ground", "transparent");
    user::Find<QSpinBox>(*window, "DPI")->setValue(254);
    EXPECT_TRUE(Says(*window, "On paper", "164 × 0.08 cm"));
  }));
  EXPECT_EQ(poster.size(), QSize(16'384, 8));
  EXPECT_EQ(poster.format(), QImage::Format_RGBA64);
  EXPECT_EQ(poster.dotsPerMeterX(), 10'000);
  const QString paths =
      save_again("paths.svg", [&] { user::Pick(*window, "Format", "SVG of the paths"); });
  EXPECT_TRUE(ReadFile(paths).contains("<svg"));
}

TEST_F(FilesTest, WhatIsCopiedOfAModelDrawsTheSamePicture) {
  const auto window = Open({.name = "physarum",
                            .preset = "classic",
                            .assignments = {{"agents", "500"}, {"width", "64"}, {"height", "48"}}});
  user::Type(*window, "attraction.0.2", "-0.125");
  user::Type(*window, "colour.1", "#ff8000");
  Rewind(*window, 6);
  user::Grab(CanvasOf(*window), 0.1, 0.95, Qt::MiddleButton);
  user::Release(CanvasOf(*window), 0.95, Qt::MiddleButton);
  user::Press(*window, "[");
  ExpectBothReproduce(*window);
}

TEST_F(FilesTest, WhatIsCopiedOfASceneWithAnAwkwardNameDrawsTheSamePicture) {
  const QString path =
      Write("it's \"$HOME\" `id` \\ é\n.toml",
            QByteArray(kScene) + "[[keyframes]]\nstep = 9\nparams = { decay = 0.5 }\n");
  const auto window = Open({.name = path.toStdString(), .assignments = {{"speed", "2"}}});
  user::Type(*window, "speed.1", "0.5");
  Rewind(*window, 6);
  ExpectBothReproduce(*window);
}

struct Animation {
  QSize size;
  std::vector<int> milliseconds;
};

Animation ReadAnimation(const QString& path) {
  const QByteArray bytes = ReadFile(path);
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()),
                      static_cast<size_t>(bytes.size())};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data),
                                                                  WebPDemuxDelete);
  Animation animation{.size = QSize(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                                    WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT))};
  WebPIterator frame;
  for (int more = WebPDemuxGetFrame(file.get(), 1, &frame); more != 0;
       more = WebPDemuxNextFrame(&frame)) {
    animation.milliseconds.push_back(frame.duration);
  }
  return animation;
}

TEST_F(FilesTest, QuittingFinishesTheVideo) {
  auto window = CreateAndOpen("shown");
  const v1::Frame first = CanvasOf(*window)->picture()->frame;
  user::Press(*window, "Ctrl+R");
  user::ChooseFile(*window, folder_.filePath("view.webp"));
  ASSERT_TRUE(WillSay(*window, "filming", "Recording"));
  window.reset();
  EXPECT_EQ(ReadAnimation(folder_.filePath("view.webp")).size,
            QSize(first.width(), first.height()));
}

TEST_F(FilesTest, AnInterruptedVideoIsKeptBesideAFinishedOne) {
  auto window = CreateAndOpen("shown");
  user::Press(*window, "Ctrl+R");
  user::ChooseFile(*window, folder_.filePath("view.webp"));
  ASSERT_TRUE(WillSay(*window, "filming", "Recording"));
  const QString finished = Write("view.webp", "earlier");
  window->Interrupt();
  window.reset();
  EXPECT_EQ(ReadFile(finished), "earlier");
  EXPECT_FALSE(ReadAnimation(folder_.filePath("view.partial.webp")).milliseconds.empty());
}

std::shared_ptr<client::Picture> Flat(uint32_t side, uint32_t colour) {
  auto picture = std::make_shared<client::Picture>();
  picture->frame.set_width(side);
  picture->frame.set_height(side);
  picture->width = picture->height = side;
  picture->pixels.assign(size_t{side} * side, colour);
  return picture;
}

TEST(FilmTest, WritesEachFormatOfFfmpegsThatIsOffered) {
  if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) GTEST_SKIP() << "there is no ffmpeg";
  const QTemporaryDir folder;
  for (const auto& [name, mark] :
       {std::pair("a.gif", "GIF89a"), {"a.webm", "webm"}, {"a.mov", "icpf"}}) {
    {
      Film film(folder.filePath(name).toStdString(),
                [](const std::string& failure) { EXPECT_EQ(failure, ""); });
      film.Add(Flat(17, 0xffff0000), Film::Clock::now());
    }
    EXPECT_TRUE(ReadFile(folder.filePath(name)).contains(mark)) << name;
  }
}

TEST(FilmTest, KeepsTheTimingAndTheFirstSizeAndCutsAPauseShort) {
  const QTemporaryDir folder;
  std::string outcome = "none";
  {
    Film film(folder.filePath("a.webp").toStdString(),
              [&](const std::string& failure) { outcome = failure; });
    const Film::Clock::time_point start;
    film.Add(Flat(16, 0xffff0000), start);
    film.Add(Flat(32, 0xffffffff), start + 200ms);
    film.Add(Flat(32, 0xff00ff00), start + 201ms);
    film.Add(Flat(8, 0xff0000ff), start + 1h);
    film.Finish(start + 1h + 100ms);
  }
  EXPECT_EQ(outcome, "");
  const Animation animation = ReadAnimation(folder.filePath("a.webp"));
  EXPECT_EQ(animation.size, QSize(16, 16));
  EXPECT_EQ(animation.milliseconds, (std::vector{200, 1000, 100}));
}

}  // namespace
}  // namespace throng::viewer
