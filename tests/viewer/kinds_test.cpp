// A model with two kinds of agent, links, a table and a histogram.
#include "client/viewer/logic/kinds.h"

#include <QLabel>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

class KindsTest : public WindowTest {
 protected:
  // Paused, as "shown".
  std::unique_ptr<MainWindow> OpenMeadow() {
    StartServer({"--models", TEST_MODELS});
    v1::CreateSimulationRequest request;
    request.set_name("shown");
    request.mutable_scene()->set_model("meadow");
    connection_->Call(&Stub::CreateSimulation, request);
    return Open({"shown"});
  }

  // Presses a button of the dialog that has just opened.
  static void Answer(const QWidget& window, const QString& answer) {
    user::Click(window, answer);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
};

// The heights of a histogram's four bars, in quarters of the tallest.
std::array<long, 4> QuartersOf(QWidget& histogram) {
  const QImage image = histogram.grab().toImage();
  std::array<long, 4> quarters{};
  for (int bin = 0; bin < 4; ++bin) {
    double lit = 0;
    for (int y = 0; y < image.height(); ++y) {
      lit += image.pixelColor(image.width() * (2 * bin + 1) / 8, y).value() > 200;
    }
    quarters[bin] = std::lround(4 * lit / image.height());
  }
  return quarters;
}

TEST_F(KindsTest, EachKindIsInspectedPlottedAndColoured) {
  const auto window = OpenMeadow();
  // The wool is -1, 1, 1, 1, 1, 5, 9 and 9, and the bins reach from 0 to 8.
  QWidget* fleece = user::Find<QWidget>(*window, "fleece");
  EXPECT_TRUE(Eventually([&] { return QuartersOf(*fleece) == std::array<long, 4>{4, 0, 1, 0}; }));
  EXPECT_TRUE(WillSay(*window, "least_wool", "-1"));
  EXPECT_TRUE(WillSay(*window, "wool_variance", "13.44"));

  Canvas* canvas = CanvasOf(*window);
  ASSERT_TRUE(Eventually(
      [&] { return std::cmp_equal(canvas->picture()->frame.height(), canvas->height()); }));
  const auto click = [&](QPoint place) {
    const double scale = std::min(canvas->width() / 160.0, canvas->height() / 90.0);
    QTest::mouseClick(canvas, Qt::LeftButton, {},
                      canvas->rect().center() + (place - QPoint(80, 45)) * scale);
  };
  click({55, 60});
  ASSERT_TRUE(WillSay(*window, "inspector title", "Sheep 1"));
  EXPECT_TRUE(Says(*window, "inspector species", "White"));
  click({100, 20});
  ASSERT_TRUE(WillSay(*window, "inspector title", "Wolf 1"));
  EXPECT_FALSE(Says(*window, "inspector species", ""));
  HashAfterStep("shown");
  EXPECT_TRUE(WillSay(*window, "inspector y", "21"));
  EXPECT_TRUE(Says(*window, "inspector debt", "-7"));
  EXPECT_TRUE(Says(*window, "inspector fed", "true"));
  EXPECT_TRUE(Says(*window, "inspector prey", "NO_ID"));
  EXPECT_TRUE(Says(*window, "inspector memory[0–3]", "-1 · 0 · 1 · 2"));
  EXPECT_TRUE(Eventually([&] { return QuartersOf(*fleece) == std::array<long, 4>{1, 4, 0, 1}; }));

  user::Pick(*window, "Colour by", "wool");
  EXPECT_TRUE(WillSay(*window, "legend most", "11"));
  user::Pick(*window, "Colour by", "fed");
  EXPECT_TRUE(WillSay(*window, "legend 1", "true"));
  EXPECT_FALSE(Says(*window, "legend most", ""));
  user::Pick(*window, "Colour by", "model");
  EXPECT_TRUE(Eventually([&] { return !Says(*window, "legend title", ""); }));
}

TEST_F(KindsTest, FilesGoToAndComeFromWhatTheUserChooses) {
  const auto window = OpenMeadow();
  user::Drop(*window, Write("pack.csv", "x,y,debt\n1,2,-30\n"));
  Answer(*window, "Wolves");
  ASSERT_TRUE(WillSay(*window, "notice", "Read pack.csv as wolves"));
  user::Drop(*window, Write("prices.csv", "1.5\n40\n"));
  Answer(*window, "Prices");
  EXPECT_TRUE(WillSay(*window, "total_price", "41.5"));
  user::Find<QAction>(*window, "Load Bonds")->trigger();
  user::ChooseFile(*window, Write("pairs.csv", "source,target\n7,2\n0,1\n"));
  ASSERT_TRUE(WillSay(*window, "notice", "Read pairs.csv as bonds"));

  const auto saved = [&](const QString& name) {
    user::ChooseFile(*window, folder_.filePath(name));
    EXPECT_TRUE(WillSay(*window, "notice", "Saved " + name));
    return ReadFile(folder_.filePath(name)).toStdString();
  };
  user::Find<QAction>(*window, "Export Agents")->trigger();
  Answer(*window, "Wolves");
  EXPECT_TRUE(saved("wolves.csv").ends_with("\n0,1,2,-30,0,4294967295,-1,0,1,2,3,4\n"));
  user::Find<QAction>(*window, "Export Links")->trigger();
  EXPECT_EQ(saved("bonds.csv"), "source,target\n0,1\n2,7\n");
  user::Find<QAction>(*window, "Export Links")->trigger();
  EXPECT_NE(saved("bonds.graphml").find(R"(<edge source="2" target="7")"), std::string::npos);
}

TEST(FieldRowsTest, AnArrayOfVectorsHasARowForEach) {
  v1::Field field;
  field.set_name("path");
  field.set_type(v1::DATA_TYPE_VEC2);
  field.set_length(2);
  for (const char* column : {"a", "b", "c", "d"}) field.add_columns(column);
  EXPECT_EQ(RowsOf({}, field, {{"a", 1}, {"b", 2.5}, {"c", 3}, {"d", 4}}),
            (std::vector<FieldRow>{{"path[0]", "1 · 2.5"}, {"path[1]", "3 · 4"}}));
}

}  // namespace
}  // namespace throng::viewer
