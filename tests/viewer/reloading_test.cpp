// A model that is edited while the viewer shows it.
#include <QComboBox>
#include <QDir>
#include <algorithm>

#include "tests/viewer/window.h"

namespace throng::viewer {
namespace {

using ReloadingTest = WindowTest;

TEST_F(ReloadingTest, FollowsEverySaveAndShowsWhatIsWrong) {
  const QByteArray manifest =
      "parameters.agents = { type = 'int', default = 20, min = 1, max = 99 }\n";
  StartServer({"--allow-model-upload"});
  ASSERT_TRUE(QDir(folder_.path()).mkdir("mine"));
  Write("mine/model.toml", manifest);
  Write("mine/rules.glsl", "void move(inout Agent agent) {}\n");
  const auto window = Open({.name = folder_.filePath("mine").toStdString()});
  const ShownSimulation& shown = window->shown();
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::any_of(window->findChildren<QComboBox*>(), [&](const QComboBox* box) {
      return box->placeholderText().compare("mine", Qt::CaseInsensitive) == 0;
    });
  }));

  Write("mine/rules.glsl",
        "void move(inout Agent agent) {\n  agent.position.x += params.wind;\n}\n");
  EXPECT_TRUE(WillSay(*window, "notice", "rules.glsl:2: unknown parameter 'wind'"));
  EXPECT_EQ(Get(shown.simulation().name()).state(), v1::Simulation::STATE_PLAYING);

  Write("mine/model.toml",
        manifest + "parameters.wind = { type = 'float', default = 9, min = 0, max = 9 }\n");
  EXPECT_TRUE(Eventually([&] { return shown.model().parameters(1).name() == "wind"; }));
  EXPECT_TRUE(WillSay(*window, "notice", "confine()"));
}

}  // namespace
}  // namespace throng::viewer
