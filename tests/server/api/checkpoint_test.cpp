// Checkpoints and recordings, whole and damaged.

#include <xxhash.h>

#include <cstring>
#include <random>

#include "server/formats/checkpoint_file.h"
#include "tests/server/api/api.h"

namespace throng::test {
namespace {

class Checkpoints : public Api {
 protected:
  std::string Refusal(const std::string& file) {
    Load("refused", file);
    EXPECT_FALSE(status_.ok());
    return status_.error_message();
  }

  // Strokes, changes and a reset while it plays, at steps that only the server knows.
  std::string Improvise(const std::string& name) {
    Call(&Stub::Play, name);
    for (int move = 0; move < 12; ++move) {
      Point(name, tool_, 5.3 * move, 3.7 * move);
      if (move == 3) Set(name, "agents=900 speed.1=3");
      if (move == 5) Call(&Stub::Reset, name);
      if (move == 8) Call(&Stub::Mutate, name);
      const std::uint64_t step = Get(name).step();
      EXPECT_TRUE(Eventually([&] { return Get(name).step() > step; }));
    }
    Point(name, "");
    Step(name, 210);
    Set(name, "agents=800");
    return Step(name, 0).hash();
  }

  static v1::Checkpoint HeaderOf(const std::string& file) {
    return formats::CheckpointReader(file, "").header();
  }

  const std::string tool_ = DefaultMachine().library.model("physarum").tools(0).name();
};

TEST_F(Checkpoints, HoldWhatIsUnderWayAndOpenOnAnotherDevice) {
  Create("a", Parse(R"(model = "physarum"
    seed = 3
    steps = 30
    params = { agents = 700, width = 61, height = 47 }
    keyframes = [{ step = 25, params.decay = 0.4 }]
    commands = [{ step = 4, parameters.params.agents = 600 }, { step = 20, parameters.params.agents = 800 }])"));
  Call(&Stub::Mutate, "a");
  Point("a", tool_, 30, 20, /*steps=*/14);
  Point("a", tool_, 10, 10, /*steps=*/3);
  Step("a", 10);
  Set("a", "width=80");
  const std::string file = Save("a");
  const auto finish = [&] {
    Call(&Stub::Mutate, "a");
    const std::string hash = Step("a", Get("a").steps_left()).hash();
    Call(&Stub::Reset, "a");
    return hash + Step("a", 6).hash();
  };
  const std::string expected = finish();

  // This one lays out buffers and images differently.
  Restart({}, MachineWith(2, /*gpu_kernels=*/true));
  const v1::Simulation loaded = Load("a", file);
  EXPECT_EQ(loaded.steps_left(), 20);
  EXPECT_THAT(loaded.awaiting_reset(), testing::Contains("width"));
  EXPECT_EQ(finish(), expected);
}

TEST_F(Checkpoints, DamageIsRefusedWithItsReason) {
  Create("a");
  const std::string file = Save("a");
  EXPECT_THAT(Refusal(""), HasSubstr("saved.throng is empty"));
  EXPECT_THAT(Refusal("model = 'boids'"), HasSubstr("not a Throng checkpoint"));
  EXPECT_THAT(Refusal(file + '\n'), HasSubstr("corrupt"));
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const std::size_t place = trial < 32 ? trial + 1 : random() % file.size();
    EXPECT_THAT(Refusal(file.substr(0, place)), HasSubstr("truncated"));
    std::string flipped = file;
    flipped[place] ^= 4;
    EXPECT_THAT(Refusal(flipped), testing::ContainsRegex("corrupt|damaged|truncated"));
  }

  std::string newer = file;
  newer[8] = 2;
  const XXH64_hash_t checksum = XXH3_64bits(newer.data(), newer.size() - 8);
  std::memcpy(&newer[newer.size() - 8], &checksum, 8);
  EXPECT_THAT(Refusal(newer),
              HasSubstr("format version 2, which is newer than this Throng's 1; upgrade"));
}

TEST_F(Checkpoints, AHeaderThatLiesIsRefusedBeforeAnythingIsUnpacked) {
  Create("a");
  v1::Checkpoint header = HeaderOf(Save("a"));
  EXPECT_THAT(Refusal(formats::PackCheckpoint(header, {})), HasSubstr("cannot be unpacked"));
  header.mutable_state()->mutable_arrays(0)->set_shape(0, std::uint64_t{1} << 60);
  EXPECT_THAT(Refusal(formats::PackCheckpoint(header, {})), HasSubstr("does not have the shape"));
  header.mutable_state()->mutable_arrays(0)->set_name("field_mood");
  EXPECT_THAT(Refusal(formats::PackCheckpoint(header, {})), HasSubstr("'field_mood'"));
  header.mutable_scene()->set_model("termites");
  EXPECT_THAT(Refusal(formats::PackCheckpoint(header, {})),
              HasSubstr("saved.throng: unknown model"));
}

TEST_F(Checkpoints, ALiveRunReplaysToTheSameHash) {
  Create("live");
  const std::string hash = Improvise("live");
  const std::string recording = Save("live", /*recording=*/true);
  EXPECT_FALSE(HeaderOf(recording).has_state());

  Restart();
  const v1::Simulation start = Load("again", recording);
  EXPECT_EQ(start.step(), 0);
  EXPECT_THAT(start.replay().recorded_on(), HasSubstr(DefaultMachine().device.info().driver));
  const v1::Simulation end = Step("again", start.steps_left());
  EXPECT_EQ(end.hash(), hash);
  EXPECT_EQ(end.replay().hashes_matched(), start.steps_left() / 100 + 1);
  EXPECT_FALSE(end.replay().has_diverged_step());
}

TEST_F(Checkpoints, AReplaySaysWhereItDiverged) {
  Create("live");
  Step("live", 350);
  Load("again", Save("live", /*recording=*/true));
  Step("again", 150);
  Set("again", "speed=1");
  const v1::Replay replay = Step("again", 200).replay();
  EXPECT_EQ(replay.matched_step(), 100);
  EXPECT_EQ(replay.diverged_step(), 200);
}

TEST_F(Checkpoints, AnUploadStartsANewRecording) {
  Create("live");
  Step("live", 9);
  WriteInput("live", "agents", "x,y\n1,2\n30,40\n");
  Set("live", "agents=5");
  const std::string hash = Step("live", 4).hash();
  const v1::Simulation start = Load("again", Save("live", /*recording=*/true));
  EXPECT_EQ(start.step(), 9);
  EXPECT_EQ(Step("again", start.steps_left()).hash(), hash);
}

TEST_F(Checkpoints, AFullLogStartsANewRecording) {
  Create("live");
  // Blanks round a value are allowed, so nine commands fill the log's 8 MiB.
  v1::SetParametersRequest bulky;
  (*bulky.mutable_change()->mutable_params())["decay"].set_string_value(
      "0.1" + std::string(1'000'000, ' '));
  for (int i = 0; i < 10; ++i) {
    Call(&Stub::SetParameters, "live", bulky);
    Step("live", 1);
  }
  const v1::Simulation start = Load("again", Save("live", /*recording=*/true));
  EXPECT_EQ(start.step(), 8);
  EXPECT_EQ(Step("again", start.steps_left()).hash(), Step("live", 0).hash());
}

}  // namespace
}  // namespace throng::test
