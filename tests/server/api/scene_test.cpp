// Scene files, keyframes, and the scenes that pictures carry.

#include <google/protobuf/util/message_differencer.h>

#include <cmath>

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

using testing::AllOf;

// Five lines.
constexpr const char* kStart = R"(model = "physarum"
[params]
agents = 700
width = 61
height = 47
)";

class Scenes : public Api {
 protected:
  v1::Simulation Open(const std::string& name, const std::string& text) {
    const v1::Scene scene = Parse(text);
    return status_.ok() ? Create(name, scene) : v1::Simulation();
  }

  std::string Refusal(const std::string& text) {
    Open("refused", text);
    return status_.error_message();
  }

  std::string Png(const std::string& name, const std::string& folder = "") {
    v1::RenderImageRequest request;
    request.mutable_view()->set_width(48);
    request.mutable_view()->set_height(32);
    request.set_folder(folder);
    return Download(&Stub::RenderImage, name, request);
  }

  static double Value(const v1::Simulation& simulation, const std::string& key) {
    return simulation.params().at(key).number_value();
  }
};

TEST_F(Scenes, AFileGivesWhatTheSameValuesGive) {
  const std::string expected =
      Reference(std::string(kSmall) + " speed.1=2 decay=0.25", ~0ULL).Step(5).Hash();
  Open("a",
       "\xEF\xBB\xBFmodel = 'physarum'\r\nseed = '18446744073709551615'\r\nsteps = "
       "5.0\r\n[params]\r\n"
       "agents = 700.0\r\nwidth = 61\r\nheight = 47\r\nspeed.1 = 2\r\ndecay = '0.25'\r\n");
  EXPECT_EQ(Get("a").steps_left(), 5) << status_.error_message();
  EXPECT_EQ(Step("a", 5).hash(), expected);
}

TEST_F(Scenes, MistakesAreNamedWithTheirLine) {
  const std::string start = kStart;
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"model = 'physarum'\nsed = 1", "scene.toml:2:", "did you mean 'seed'"},
      {"\nmodel = 'fysarum'", "scene.toml:2:", "did you mean 'physarum'"},
      {"model = 'physarum'\npreset = 'clasic'", "scene.toml:2:", "did you mean 'classic'"},
      {"model = 'physarum'\nseed = -1", "scene.toml:2:", "whole number"},
      {"model = 'physarum'\n[source]", "scene.toml:2:", "unknown key"},
      {"seed = 1", "scene.toml", "names no model"},
      {start + "decai = 0.1", "scene.toml:6:", "did you mean 'decay'"},
      {start + "speed.1 = 1e9", "scene.toml:6:", "speed.1 must be a number from"},
      {start + "decay = 9223372036854775807", "scene.toml:6:", "decay must be"},
      {start + "decay = ", "scene.toml:6:", "value"},
      {start + "[inputs]\nagent = 'a.csv'", "scene.toml:7:", "did you mean 'agents'"},
      {start + "[camera]\nzoom = 0.0001", "scene.toml:6:", "zoom must be"},
      {start + "[[keyframes]]\nstep = 9\nparams.decy = 1", "scene.toml:8:", "did you mean 'decay'"},
      {start + "[[keyframes]]\nstep = 9\nparams.width = 99", "scene.toml:8:", "only at a reset"},
      {start + "[[keyframes]]\nease = 'smoth'", "scene.toml:7:", "did you mean 'smooth'"},
      {start + "[[keyframes]]\nparams.decay = 1\n[[keyframes]]\nparams.decay = 0",
       "scene.toml:9:", "two keyframes"},
      {start + "[[commands]]\npointer.tool = 'hammer'", "scene.toml:6:", "unknown tool"},
      {start + "[[commands]]\nhash = ''\nrestart = {}", "scene.toml:8:", "exclude each other"},
      {start + "[[commands]]\nstep = 9\nhash = ''\n[[commands]]\nhash = ''",
       "scene.toml:9:", "after one at step 9"},
  };
  for (const auto& [text, place, cause] : mistakes) {
    EXPECT_THAT(Refusal(text), AllOf(HasSubstr(place), HasSubstr(cause))) << text;
  }
  std::string deep;
  for (int part = 0; part < 200'000; ++part) deep += "a.";
  EXPECT_THAT(Refusal(deep + "a = 1"), HasSubstr("more than 200 parts"));
  EXPECT_THAT(Refusal(std::string(4 << 20, '\n')), HasSubstr("at most"));
}

TEST_F(Scenes, KeyframesMoveAsTheirEaseSays) {
  Open("a", std::string(kStart) + R"(decay = 0.1
    diffusion = 0
    blur_radius = 1
    [[keyframes]]
    step = 20
    ease = "smooth"
    params = { diffusion = 1 }
    [[keyframes]]
    step = 10
    params = { decay = 0.5, blur_radius = 4 }
    camera = { zoom = 4, centre = [0.5, 3.5] }
    [[keyframes]]
    step = 16
    ease = "jump"
    params = { decay = 0 })");
  const v1::Simulation half_way = Step("a", 5);
  EXPECT_DOUBLE_EQ(Value(half_way, "decay"), 0.3);
  EXPECT_DOUBLE_EQ(Value(half_way, "diffusion"), 3.0 / 16 - 2.0 / 64);
  EXPECT_EQ(Value(half_way, "blur_radius"), 3);
  EXPECT_DOUBLE_EQ(half_way.camera().zoom(), 2);
  EXPECT_THAT(half_way.camera().centre(), testing::ElementsAre(15.5, 13.5));
  EXPECT_EQ(Value(Step("a", 10), "decay"), 0.5);
  EXPECT_EQ(Value(Step("a", 1), "decay"), 0);

  Set("a", "decay=0.75");
  EXPECT_EQ(Value(Step("a", 1), "decay"), 0.75);
  EXPECT_EQ(Value(Call(&Stub::Reset, "a").simulation(), "decay"), 0.1);
}

TEST_F(Scenes, KeyframesEqualSettingEachStepByHand) {
  Open("a", std::string(kStart) + "decay = 0\n[[keyframes]]\nstep = 16\nparams.decay = 0.5");
  Sim by_hand("physarum", kSmall);
  for (int step = 0; step < 20; ++step)
    by_hand.Set(fmt::format("decay={}", std::min(step, 16) / 32.0)).Step();
  EXPECT_EQ(Step("a", 20).hash(), by_hand.Hash());
}

TEST_F(Scenes, APictureCanBeMadeAgainFromItself) {
  const std::string tool = DefaultMachine().library.model("physarum").tools(0).name();
  Open("live",
       std::string(kStart) + "[[keyframes]]\nstep = 30\nparams.decay = 0.5\ncamera.zoom = 3");
  Step("live", 7);
  Point("live", tool, 20.1, 20.2);
  Step("live", 2);
  Set("live", "width=70", /*reset=*/true);
  Step("live", 3);
  Call(&Stub::Mutate, "live");
  Point("live", "");
  const std::string hash = Step("live", 9).hash();
  const std::string picture = Png("live");

  const v1::Simulation end = Step("again", Open("again", picture).steps_left());
  EXPECT_EQ(end.step(), 12);
  EXPECT_EQ(end.hash(), hash);
  EXPECT_EQ(end.replay().hashes_matched(), 1);
  EXPECT_EQ(Png("again"), picture);

  Load("loaded", Save("live"));
  EXPECT_EQ(Png("loaded"), picture);
}

TEST_F(Scenes, AScenePointsToItsInputOrSaysThatItCannot) {
  Create("a");
  EXPECT_THAT(WriteInput("a", "agents", "x;y;hue\n1,5;2;0\n3;4;0\n").warnings(),
              testing::ElementsAre(HasSubstr("hue")));
  Step("a", 1);
  EXPECT_EQ(Parse(Png("a", "/studio/pictures")).inputs().at("agents").string_value(),
            "../data/birds.csv");
  EXPECT_EQ(Parse(Png("a")).inputs().at("agents").string_value(), "birds.csv");

  WriteInput("a", "agents", "id,x\n4,1\n\n4,2\n");
  EXPECT_THAT(status_.error_message(), HasSubstr("birds.csv, line 4, column 1 (id): duplicate id"));
  WriteInput("a", "agents", "x\n1\n");
  EXPECT_THAT(Parse(Png("a")).incomplete(), HasSubstr("at step 1"));
}

TEST_F(Scenes, ASavedSceneStartsWithThePresentValues) {
  Create("a");
  Step("a", 3);
  Set("a", "speed.2=1.25 decay=0.3333333333333333");
  v1::SaveSceneRequest request;
  request.mutable_camera()->set_zoom(2.5);
  const v1::Simulation opened = Open("b", Download(&Stub::SaveScene, "a", request));
  EXPECT_EQ(opened.camera().zoom(), 2.5);
  for (const v1::Simulation original = Get("a"); const auto& [key, value] : original.params()) {
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(opened.params().at(key), value))
        << key;
  }
}

TEST_F(Scenes, GetAgentFindsWhatThePictureShows) {
  Create("a", "width=100 height=50");
  WriteInput("a", "agents", "id,x,y\n7,10,10\n9,80,40\n");
  v1::GetAgentRequest request;
  request.mutable_view()->set_width(200);
  request.mutable_view()->set_height(100);
  request.set_x(150);
  request.set_y(70);
  const v1::GetAgentResponse nearest = Call(&Stub::GetAgent, "a", request);
  EXPECT_EQ(nearest.id(), 9);
  EXPECT_EQ(nearest.values().at("x"), 80);
  EXPECT_EQ(nearest.x(), 160);
  EXPECT_EQ(nearest.y(), 80);
  request.set_id(7);
  EXPECT_EQ(Call(&Stub::GetAgent, "a", request).x(), 20);
  request.set_id(8);
  Call(&Stub::GetAgent, "a", request);
  EXPECT_EQ(status_.error_code(), grpc::NOT_FOUND);
}

}  // namespace
}  // namespace throng::test
