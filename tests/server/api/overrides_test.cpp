// Values that a user gives take effect or are refused, whatever the scene holds.

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

using testing::AllOf;

// Five lines.
const std::string kSmallPhysarum =
    "model = 'physarum'\n[params]\nagents = 700\nwidth = 61\nheight = 47\n";

class Overrides : public Api {
 protected:
  v1::Simulation Open(const std::string& name, const std::string& text,
                      const std::string& overrides = "") {
    v1::CreateSimulationRequest request;
    *request.mutable_scene() = Parse(text);
    *request.mutable_overrides() = ParseValues(overrides);
    return Call(&Stub::CreateSimulation, name, request).simulation();
  }

  std::string Picture(const std::string& name, v1::ImageFormat format = v1::IMAGE_FORMAT_RGBA) {
    v1::RenderImageRequest request;
    request.mutable_view()->set_width(48);
    request.mutable_view()->set_height(32);
    request.set_format(format);
    return Download(&Stub::RenderImage, name, request);
  }

  v1::Simulation SetPreset(const std::string& name, const std::string& preset) {
    v1::SetParametersRequest request;
    request.mutable_change()->set_preset(preset);
    return Call(&Stub::SetParameters, name, request).simulation();
  }

  void ExpectRefusal(const std::string& place, const std::string& cause) const {
    EXPECT_EQ(status_.error_code(), grpc::INVALID_ARGUMENT);
    EXPECT_THAT(status_.error_message(), AllOf(HasSubstr(place), HasSubstr(cause)));
  }

  static double Value(const v1::Simulation& simulation, const std::string& key) {
    return simulation.params().at(key).number_value();
  }
};

TEST_F(Overrides, TheyReplaceTheValuesOfTheScene) {
  Open("a", kSmallPhysarum + "speed.1 = 5\ndecay = 0.5", "speed=2 agents=300");
  EXPECT_EQ(Step("a", 3).hash(),
            Reference("agents=300 width=61 height=47 speed=2 decay=0.5").Step(3).Hash());
  Open("b", kSmallPhysarum + "decay = 0.5", "decay=-1");
  EXPECT_THAT(status_.error_message(), testing::StartsWith("decay must be"));
}

TEST_F(Overrides, AKeyframeAtTheStartRefusesThem) {
  const std::string scene = kSmallPhysarum + "[[keyframes]]\nparams.speed.1 = 2";
  for (const char* given : {"speed.1=1", "speed=1"}) {
    Open("refused", scene, given);
    ExpectRefusal("scene.toml:7:", "the keyframe at step 0 sets speed.1");
  }
  EXPECT_EQ(Value(Open("a", scene, "speed.0=1.5"), "speed.0"), 1.5);
}

TEST_F(Overrides, ALaterKeyframeMovesOnFromThem) {
  Open("a", kSmallPhysarum + "[[keyframes]]\nstep = 4\nparams.decay = 0.75", "decay=0.25");
  EXPECT_EQ(Value(Step("a", 2), "decay"), 0.5);
}

TEST_F(Overrides, AChangeIsRefusedUntilItsLastKeyframeHasPassed) {
  Open("a", kSmallPhysarum + "decay = 0.25\n[[keyframes]]\nstep = 4\nparams.decay = 0.75");
  Step("a", 2);
  Set("a", "decay=0.1 diffusion=0.125");
  ExpectRefusal("scene.toml:9:", "the keyframe at step 4 sets decay");
  EXPECT_EQ(Value(Get("a"), "decay"), 0.5);
  EXPECT_NE(Value(Get("a"), "diffusion"), 0.125);

  Watcher slider(stub_, "a");
  v1::WatchRequest slide;
  *slide.mutable_command()->mutable_parameters()->mutable_params() = ParseValues("decay=0.1");
  slider.Send(slide);
  EXPECT_THAT(slider.Next(v1::WatchResponse::kReceipt).receipt().error(),
              HasSubstr("the keyframe at step 4 sets decay"));

  Step("a", 2);
  Set("a", "decay=0.1", /*reset=*/true);
  ExpectRefusal("scene.toml:9:", "the keyframe at step 4");
  Set("a", "decay=0.1");
  EXPECT_EQ(Value(Step("a", 1), "decay"), 0.1);
}

TEST_F(Overrides, AMutationLeavesKeyframesAlone) {
  const v1::Simulation start =
      Open("a", kSmallPhysarum + "[[keyframes]]\nstep = 9\nparams.sensor_angle = 10");
  const v1::Simulation mutated = Call(&Stub::Mutate, "a").simulation();
  ASSERT_TRUE(status_.ok()) << status_.error_message();
  EXPECT_EQ(Value(mutated, "sensor_angle.0"), Value(start, "sensor_angle.0"));
  EXPECT_NE(Value(mutated, "sensor_distance.0"), Value(start, "sensor_distance.0"));
}

TEST_F(Overrides, ALookWinsOverRecordedCommands) {
  Create("live");
  Step("live", 2);
  Set("live", "exposure=2 decay=0.5");
  const std::string hash = Step("live", 3).hash();
  const std::string png = Picture("live", v1::IMAGE_FORMAT_PNG);
  const std::string as_recorded = Picture("live");
  const std::string recording = Save("live", /*recording=*/true);
  Set("live", "exposure=0.3");
  const std::string wanted = Picture("live");
  ASSERT_NE(wanted, as_recorded);

  Open("picture", png, "exposure=0.3");
  Load("recording", recording);
  Set("recording", "exposure=0.3");
  for (const char* name : {"picture", "recording"}) {
    const v1::Simulation end = Step(name, 5);
    EXPECT_EQ(end.hash(), hash) << name;
    EXPECT_FALSE(end.replay().has_diverged_step()) << name;
    EXPECT_TRUE(Picture(name) == wanted) << name;
  }
}

TEST_F(Overrides, ARecordedCommandRefusesAValueThatNoStepWouldUse) {
  const auto setting_at = [](int step) {
    return fmt::format("{}[[commands]]\nstep = {}\nparameters.params.decay = 0.5", kSmallPhysarum,
                       step);
  };
  Open("refused", setting_at(0), "decay=0.25");
  ExpectRefusal("the command at step 0", "sets decay");
  Open("a", setting_at(3), "decay=0.25");
  EXPECT_EQ(Step("a", 3).hash(), Reference(std::string(kSmall) + " decay=0.25").Step(3).Hash());
}

TEST_F(Overrides, APresetAppliesWhole) {
  v1::Scene clouds;
  clouds.set_model("vicsek");
  clouds.set_preset("clouds");
  Create("fresh", clouds);
  Create("a", "", "vicsek");
  Step("a", 2);
  // Its world has another size, which takes a reset.
  EXPECT_EQ(SetPreset("a", "clouds").step(), 0);
  EXPECT_EQ(Step("a", 0).hash(), Step("fresh", 0).hash());

  Create("b", "noise=1", "vicsek");
  Step("b", 2);
  const v1::Simulation same_world = SetPreset("b", "default");
  EXPECT_EQ(same_world.step(), 2);
  EXPECT_EQ(Value(same_world, "noise"), 2);
}

}  // namespace
}  // namespace throng::test
