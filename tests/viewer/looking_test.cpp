// The tools for looking: gallery, plots, inspector, latency, stream settings, full screen and help.
#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <cmath>
#include <set>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/look/theme.h"
#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

class LookingTest : public WindowTest {};

// How many pixels are close to a colour.
int Count(const QImage& image, QColor colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor pixel = image.pixelColor(x, y);
      count += std::abs(pixel.red() - colour.red()) + std::abs(pixel.green() - colour.green()) +
                   std::abs(pixel.blue() - colour.blue()) <
               90;
    }
  }
  return count;
}

TEST_F(LookingTest, AClickFindsTheAgentThereAndTheCardFollowsIt) {
  const auto window = CreateAndOpen("shown");
  user::Drop(*window, Write("three.csv", "x,y,species\n20,20,0\n100,70,2\n64,48,1\n"));
  ASSERT_TRUE(Eventually([&] { return user::Read(*window, "agents") == "3"; }));

  // The world of 128 by 96 fills the canvas's height.
  Canvas* canvas = CanvasOf(*window);
  ASSERT_TRUE(Eventually(
      [&] { return std::cmp_equal(canvas->picture()->frame.height(), canvas->height()); }));
  const QPoint point =
      canvas->rect().center() + QPoint(100 - 64, 70 - 48) * (canvas->height() / 96.0);
  QTest::mouseClick(canvas, Qt::LeftButton, Qt::ShiftModifier, point);
  ASSERT_TRUE(WillSay(*window, "inspector title", "Agent 1"));
  EXPECT_TRUE(Says(*window, "inspector x", "100"));
  EXPECT_TRUE(Says(*window, "inspector species", "Gold"));
  EXPECT_GT(Count(canvas->grab(QRect(point - QPoint(14, 14), QSize(28, 28))).toImage(), Qt::white),
            30);

  HashAfterStep("shown");
  EXPECT_TRUE(
      Eventually([&] { return user::Find<QLabel>(*window, "inspector y")->text() != "70"; }));
  user::Click(*window, "close inspector");
  EXPECT_FALSE(Says(*window, "inspector title", "Agent"));
}

TEST_F(LookingTest, APlotDrawsTheStatAsItGrows) {
  const auto window = CreateAndOpen("shown");
  ASSERT_TRUE(WillSay(*window, "trail_total", "0"));
  user::Click(*window, "plot trail_total");
  QWidget* plot = user::Find<QWidget>(*window, "plot of trail_total");
  HashAfterStep("shown", 3);
  // From none at step 0, the line rises into the upper right and leaves the upper left empty.
  const auto ink_at = [&](double share) {
    const QRect patch(static_cast<int>(share * plot->width()), 28, plot->width() / 5, 40);
    return Count(plot->grab(patch).toImage(), theme::kAccent);
  };
  ASSERT_TRUE(Eventually([&] { return ink_at(0.75) > 20; }));
  EXPECT_EQ(ink_at(0.2), 0);

  user::Press(*window, "P");
  EXPECT_FALSE(plot->isVisible());
  user::Press(*window, "P");
  EXPECT_TRUE(plot->isVisible());
  EXPECT_FALSE(user::Find<QWidget>(*window, "plot of coverage")->isVisible());
}

TEST_F(LookingTest, TheGalleryDrawsAThumbnailStartsAPresetAndLeavesNothingBehind) {
  const auto window = CreateAndOpen("shown");
  user::Press(*window, "G");
  auto* models = user::Find<QListWidget>(*window, "Models");
  models->setCurrentItem(models->findItems("Vicsek", Qt::MatchStartsWith).at(0));
  auto* presets = user::Find<QListWidget>(*window, "Presets");
  const auto tile = [&] { return presets->item(0)->icon().pixmap(100).toImage(); };
  const QImage placeholder = tile();
  ASSERT_TRUE(Eventually([&] { return tile() != placeholder; }));
  EXPECT_EQ(user::Find<QComboBox>(*window, "Simulation")->count(), 1);

  presets->setCurrentRow(1);
  const QString preset = presets->currentItem()->text().toLower().replace(' ', '_');
  user::Click(*window, "Start");
  ASSERT_TRUE(Eventually([&] { return window->shown().simulation().model() == "vicsek"; }));
  EXPECT_EQ(Get(window->shown().simulation().name()).preset(), preset.toStdString());
  EXPECT_TRUE(Eventually([&] { return List().size() == 2; }));
}

TEST_F(LookingTest, PinnedSettingsReachTheFramesAndTheOverlay) {
  const auto window = CreateAndOpen("shown");
  user::Press(*window, "L");
  user::Press(*window, "Shift+L");
  user::Pick(*window, "Codec", QString::number(v1::CODEC_H264));
  user::Pick(*window, "Quality", "40");
  user::Pick(*window, "Resolution", "0.5");
  user::Pick(*window, "Frame rate", "10");
  user::Pick(*window, "Window", "3");
  user::Click(*window, "Play");
  ASSERT_TRUE(WillSay(*window, "latency Coding", "H.264, quality 40"));
  ASSERT_TRUE(WillSay(*window, "latency Pace", "10/s, window 3"));
  EXPECT_TRUE(Eventually([&] {
    const client::Picture& picture = *CanvasOf(*window)->picture();
    return std::abs(2.0 * picture.width - picture.frame.width()) <= 4;
  }));
  EXPECT_TRUE(Eventually(
      [&] { return user::Find<QLabel>(*window, "latency Encode")->text() != "0.0 ms"; }));
  user::Click(*window, "All Automatic");
  EXPECT_TRUE(Eventually([&] { return !Says(*window, "latency Pace", "10/s, window 3"); }));
}

TEST_F(LookingTest, KeysStillWorkInFullScreenAndEscapeLeavesIt) {
  const auto window = CreateAndOpen("shown");
  user::Press(*window, "F11");
  EXPECT_TRUE(Eventually(
      [&] { return window->isFullScreen() && CanvasOf(*window)->size() == window->size(); }));
  user::Press(*window, "S");
  EXPECT_TRUE(Eventually([&] { return Get("shown").step() == 1; }));
  user::Press(*window, "Esc");
  EXPECT_FALSE(window->isFullScreen());
  EXPECT_TRUE(WillSay(*window, "step", "Step 1"));
}

TEST(HelpTest, ListsEveryKeyAsTheManualDoesAndNoneIsUsedTwice) {
  MainWindow window;
  window.show();
  user::Press(window, "F1");
  std::set<QString> listed;
  for (const QLabel* label :
       user::Find<QDialog>(window, "Keys and Mouse")->findChildren<QLabel*>()) {
    listed.insert(label->text());
  }
  const QString manual = ReadFile(VIEWER_MANUAL);
  std::set<QKeySequence> used;
  ASSERT_GT(window.actions().size(), 20);
  for (const QAction* action : window.actions()) {
    const QString key = action->shortcut().toString();
    if (key.isEmpty()) continue;
    EXPECT_TRUE(listed.contains(key)) << key.toStdString();
    EXPECT_TRUE(manual.contains('`' + key + '`')) << key.toStdString();
    for (const QKeySequence& keys : action->shortcuts()) EXPECT_TRUE(used.insert(keys).second);
  }
}

}  // namespace
}  // namespace throng::viewer
