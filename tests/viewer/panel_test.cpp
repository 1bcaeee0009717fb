// The generated controls, for a made-up model with every type of parameter.
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <QColorDialog>
#include <QLabel>
#include <QTextDocumentFragment>
#include <string>
#include <vector>

#include "client/viewer/controls/parameter_panel.h"
#include "tests/viewer/user.h"

namespace throng::viewer {
namespace {

constexpr const char* kModel = R"pb(
  title: "<i>Toy</i>"
  species: [ "cat", "mouse" ]
  parameters {
    name: "count"
    type: TYPE_INT
    min: 1
    max: 250000000
    slider: [ 10, 1000 ]
    needs_reset: true
    help: "<b>How many</b>"
  }
  parameters {
    name: "speed"
    type: TYPE_FLOAT
    per: PER_SPECIES
    min: 0
    max: 5
    initial {
      list_value {
        values:
        [ { number_value: 1 }
          , { number_value: 2 }]
      }
    }
  }
  parameters { name: "liking" type: TYPE_FLOAT per: PER_PAIR min: -1 max: 1 }
  parameters { name: "trails" type: TYPE_BOOL }
  parameters {
    name: "edge"
    type: TYPE_CHOICE
    choices: [ "wrap", "reflect" ]
  }
  parameters { name: "paper" type: TYPE_COLOUR }
  parameters {
    name: "wind"
    type: TYPE_VECTOR
    min: [ -1, 0 ]
    max: [ 1, 9 ]
    initial {
      list_value {
        values:
        [ { number_value: 0 }
          , { number_value: 0 }]
      }
    }
  }
)pb";

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

class PanelTest : public testing::Test {
 protected:
  PanelTest() { panel_.show(); }

  void Tell(const std::string& key, const std::string& value) {
    v1::Simulation simulation;
    (*simulation.mutable_params())[key] = Parse<Value>(value);
    panel_.Show(simulation);
  }

  const Value& Sent(const std::string& key) const {
    return changes_.at(changes_.size() - 1).params().at(key);
  }

  std::vector<v1::ParameterChange> changes_;
  ParameterPanel panel_{Parse<v1::Model>(kModel), {.set_parameters = [this](const auto& change) {
                          changes_.push_back(change);
                        }}};
};

TEST_F(PanelTest, EachTypeOfControlSendsItsKey) {
  user::Slide(panel_, "speed.1", 1);
  EXPECT_EQ(Sent("speed.1").number_value(), 5);
  user::Slide(panel_, "liking.1.0", 0);
  EXPECT_EQ(Sent("liking.1.0").number_value(), -1);
  user::Click(panel_, "trails");
  EXPECT_TRUE(Sent("trails").bool_value());
  user::Pick(panel_, "edge", "reflect");
  EXPECT_EQ(Sent("edge").string_value(), "reflect");
  user::Type(panel_, "paper", "#102030");
  EXPECT_EQ(Sent("paper").string_value(), "#102030");
  user::Type(panel_, "count", "250,000,000");
  EXPECT_EQ(Sent("count").number_value(), 250'000'000);
}

TEST_F(PanelTest, AVectorKeepsItsOtherComponents) {
  Tell("wind", "list_value { values { number_value: 0.5 } values { number_value: 1 } }");
  user::Slide(panel_, "wind.y", 1);
  EXPECT_EQ(Sent("wind").list_value().values(0).number_value(), 0.5);
  EXPECT_EQ(Sent("wind").list_value().values(1).number_value(), 9);
}

TEST_F(PanelTest, AColourIsTriedLiveAndRestoredOnCancel) {
  Tell("paper", "string_value: '#102030'");
  user::Click(panel_, "paper");
  auto* dialog = user::Find<QColorDialog>(panel_, {});
  dialog->setCurrentColor(Qt::red);
  EXPECT_EQ(Sent("paper").string_value(), "#ff0000");
  QTest::keyClick(dialog, Qt::Key_Escape);
  EXPECT_EQ(Sent("paper").string_value(), "#102030");
}

TEST_F(PanelTest, AParameterThatNeedsAResetIsAppliedOnRelease) {
  auto* slider = user::Find<QSlider>(panel_, "count");
  user::Grab(slider, 0.2, 1);
  EXPECT_EQ(user::Read(panel_, "count"), "1000");
  EXPECT_TRUE(changes_.empty());
  user::Release(slider, 1);
  ASSERT_EQ(changes_.size(), 1);
  EXPECT_EQ(Sent("count").number_value(), 1000);
  EXPECT_TRUE(changes_.back().reset());
}

TEST_F(PanelTest, NewsDisturbsNeitherADragNorTyping) {
  auto* slider = user::Find<QSlider>(panel_, "speed.0");
  user::Grab(slider, 0.5, 1);
  Tell("speed.0", "number_value: 1");
  EXPECT_EQ(user::Read(panel_, "speed.0"), "5");
  user::Release(slider, 1);

  auto* entry = user::Find<QLineEdit>(panel_, "speed.1");
  QTest::keyClicks(entry, "4.");
  Tell("speed.1", "number_value: 3");
  EXPECT_EQ(user::Read(panel_, "speed.1"), "4.");
  QTest::keyClick(entry, Qt::Key_Escape);
  EXPECT_EQ(user::Read(panel_, "speed.1"), "3");
}

TEST_F(PanelTest, RevertIsOfferedOnlyAwayFromTheDefault) {
  const auto* revert = user::Find<QAbstractButton>(panel_, "revert speed");
  Tell("speed.1", "number_value: 2");
  EXPECT_FALSE(revert->isVisible());
  Tell("speed.1", "number_value: 4");
  EXPECT_TRUE(revert->isVisible());
  EXPECT_TRUE(changes_.empty());

  user::Click(panel_, "revert speed");
  EXPECT_EQ(Sent("speed.0").number_value(), 1);
  EXPECT_EQ(Sent("speed.1").number_value(), 2);
}

TEST_F(PanelTest, MutateNeedsAParameterWithAMutateRange) {
  EXPECT_EQ(panel_.findChild<QAbstractButton*>("Mutate"), nullptr);
}

TEST_F(PanelTest, MarkupFromTheServerStaysText) {
  for (const QLabel* label : panel_.findChildren<QLabel*>()) {
    EXPECT_EQ(label->textFormat(), Qt::PlainText) << label->text().toStdString();
  }
  const QWidget* control = user::Find<QAbstractButton>(panel_, "revert count")->parentWidget();
  const QString shown = QTextDocumentFragment::fromHtml(control->toolTip()).toPlainText();
  EXPECT_TRUE(shown.startsWith("<b>How many</b>")) << shown.toStdString();
}

}  // namespace
}  // namespace throng::viewer
