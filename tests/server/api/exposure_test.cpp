// Stills that gather several steps or have several tiles, for which the server does steps again.

#include "server/render/exposure.h"

#include <cmath>

#include "server/base/counters.h"
#include "tests/server/api/stills.h"

namespace throng::test {
namespace {

constexpr const char* kPaths = "agents=700 width=61 height=47 draw_as=paths";

class Exposures : public Stills {
 protected:
  static v1::RenderImageRequest Raw(std::optional<std::uint32_t> shutter) {
    return Request(v1::IMAGE_FORMAT_RGBA_16, shutter);
  }

  // Gathers the present step of the simulation, and each that `advance` then takes it to.
  static std::string ByHand(Sim& sim, const Sim& at_end, std::uint32_t shutter,
                            const std::function<void()>& advance) {
    engine::Exposure exposure(at_end.simulation(), Raw(shutter).view(),
                              {.format = engine::PixelFormat::kRgba16, .shutter = shutter});
    const engine::Simulation& simulation = sim.simulation();
    exposure.Begin(exposure.tiles().at(0));
    for (;; advance()) {
      sim.Run([&](auto& commands) { exposure.Gather(simulation, commands); });
      if (simulation.step() == at_end.simulation().step()) break;
    }
    engine::Picture picture;
    sim.Run([&](auto& commands) { picture = exposure.Develop(simulation, commands); });
    const auto bytes = picture.pixels.contents<char>();
    return {bytes.begin(), bytes.end()};
  }

  // Returns once the server is doing steps again. It would go on for hours.
  std::unique_ptr<grpc::ClientReader<v1::RenderImageResponse>> StartEndless(Context& context) {
    v1::RenderImageRequest request = Request(v1::IMAGE_FORMAT_RGBA, 200, 4096, 4096);
    request.set_name("a");
    request.set_tile_samples(1 << 14);
    const std::uint64_t before = counters.steps_redone;
    auto reader = stub_.RenderImage(&context, request);
    EXPECT_TRUE(Eventually([&] { return counters.steps_redone > before; }));
    return reader;
  }
};

TEST_F(Exposures, EqualTheOneGatheredByHandWithThePresentLook) {
  Create("a", Parse(R"(model = "physarum"
    params = { agents = 700, width = 61, height = 47 }
    keyframes = [{ step = 27, ease = "jump", params.decay = 0.5 }]
    commands = [{ step = 24, parameters.params.turn = 0.5 }])"));
  Step("a", 12);
  Set("a", "speed=1.5");
  Point("a", "attract", 20, 20);
  Step("a", 21);
  Point("a", "repel", 40, 30);
  Set("a", "agents=900 brightness=3");
  Step("a", 7);
  const std::string look = " draw_as=paths brightness=0.5 colour=#80ff40";
  Set("a", look);

  const auto advance = [](Sim& sim) {
    const std::uint64_t step = sim.Step().simulation().step();
    if (step == 12) sim.Set("speed=1.5").Point("attract", 20, 20);
    if (step == 24) sim.Set("turn=0.5");
    if (step == 27) sim.Set("decay=0.5");
    if (step == 33) sim.Point("repel", 40, 30).Set("agents=900");
  };
  Sim at_end = Reference(kSmall + look);
  for (int step = 0; step < 40; ++step) advance(at_end);
  ASSERT_EQ(Step("a", 0).hash(), at_end.Hash());

  // The second starts from where the first did, and the third from before that.
  for (const int shutter : {20, 10, 30}) {
    Sim sim = Reference(kSmall + look);
    for (int step = 0; step < 40 - shutter; ++step) advance(sim);
    EXPECT_TRUE(Render("a", Raw(shutter)) == ByHand(sim, at_end, shutter, [&] { advance(sim); }))
        << shutter;
  }
}

TEST_F(Exposures, ReachBackNoFurtherThanAResetOrACheckpoint) {
  Create("fresh", kPaths);
  Step("fresh", 5);
  Create("a", kPaths);
  Step("a", 9);
  Call(&Stub::Reset, "a");
  Step("a", 5);
  EXPECT_TRUE(Render("a", Raw(50)) == Render("fresh", Raw(50)));

  Load("loaded", Save("a"));
  Step("loaded", 6);
  Step("a", 6);
  EXPECT_TRUE(Render("loaded", Raw(6)) == Render("a", Raw(6)));
  Sim sim = Reference(kPaths);
  sim.Step(5);
  EXPECT_TRUE(Render("loaded", Raw(50)) ==
              ByHand(sim, Reference(kPaths).Step(11), 50, [&] { sim.Step(); }));
}

TEST_F(Exposures, TilesMakeTheSamePictureWhateverBecomesOfTheSimulation) {
  for (const std::uint32_t shutter : {0, 4}) {
    Create("a", shutter > 0 ? kPaths : kSmall);
    Step("a", 10);
    v1::RenderImageRequest request = Request(v1::IMAGE_FORMAT_RGBA_16, shutter, 300, 200);
    const std::string whole = Render("a", request);

    request.set_name("a");
    request.set_tile_samples(15'000);
    Context context;
    const auto reader = stub_.RenderImage(&context, request);
    reader->WaitForInitialMetadata();
    Step("a", 3);
    Call(&Stub::Reset, "a");
    Call(&Stub::DeleteSimulation, "a");
    std::string tiled;
    for (v1::RenderImageResponse piece; reader->Read(&piece);) {
      EXPECT_EQ(piece.step(), 10);
      tiled += piece.data();
    }
    EXPECT_TRUE(reader->Finish().ok());
    EXPECT_TRUE(tiled == whole) << shutter;
  }
}

TEST_F(Exposures, AFilmRedoesLittleMoreThanItsShutterAndLeavesTheRunAlone) {
  constexpr int kShutter = 8;
  Create("film", kPaths);
  Step("film", 40);
  std::string frame = Render("film", Raw(kShutter));
  for (int i = 0; i < 8; ++i) {
    const std::uint64_t before = counters.steps_redone;
    Step("film", 1);
    frame = Render("film", Raw(kShutter));
    EXPECT_LE(counters.steps_redone - before, kShutter + kShutter / 4 + 1);
  }
  Create("still", kPaths);
  Step("still", 48);
  v1::SaveSceneRequest history;
  history.set_history(true);
  EXPECT_EQ(Download(&Stub::SaveScene, "film", history),
            Download(&Stub::SaveScene, "still", history));
  EXPECT_EQ(Step("film", 30).hash(), Reference().Step(78).Hash());
  EXPECT_TRUE(frame == Render("still", Raw(kShutter)));
}

TEST_F(Exposures, OnlyALookThatNeedsThemKeepsSnapshots) {
  Restart({}, FastMachine());
  Create("plain", kSmall);
  Create("kept", std::string(kSmall) + " shutter=2");
  const auto redone_for = [&](const std::string& name, std::string& picture) {
    const std::uint64_t before = counters.steps_redone;
    picture = Render(name, Raw(2));
    return counters.steps_redone - before;
  };
  std::string from_start;
  std::string from_snapshot;
  // When snapshots are taken depends on how long steps take.
  std::uint64_t steps = 0;
  do {
    steps = Step("kept", 200).step();
  } while (redone_for("kept", from_snapshot) >= 200 && steps < 100'000);
  Step("plain", steps);
  EXPECT_EQ(redone_for("plain", from_start), steps);
  EXPECT_TRUE(from_snapshot == from_start);
}

TEST_F(Exposures, OthersGoOnDuringOneAndCancellingEndsIt) {
  Restart({}, FastMachine());
  Create("a", kPaths);
  Step("a", 200);
  const std::uint64_t memory = FastMachine().device.used_bytes();
  Context context;
  const auto reader = StartEndless(context);
  EXPECT_EQ(Step("a", 3).step(), 203);
  context.TryCancel();
  EXPECT_EQ(reader->Finish().error_code(), grpc::CANCELLED);
  Call(&Stub::DeleteSimulation, "a");
  EXPECT_TRUE(Eventually([&] { return FastMachine().device.used_bytes() < memory; }));
}

TEST_F(Exposures, WithoutRoomForACopyOnlyThePictureIsRefused) {
  Sim alone = Reference("agents=10 width=512 height=512");
  const std::uint64_t room =
      FastMachine().device.used_bytes() + alone.Describe().memory_bytes() * 3 / 2;
  Restart({.limits = {.gpu_memory_mib = room >> 20}}, FastMachine());
  Create("a", "agents=10 width=512 height=512 shutter=2");
  Step("a", 3);
  ExpectRefused("a", Raw({}), grpc::RESOURCE_EXHAUSTED, "device memory");
  EXPECT_EQ(Step("a", 3).hash(), alone.Step(6).Hash());
}

TEST_F(Exposures, BadRequestsAreRefusedWithTheirCause) {
  Create("a");
  const auto expect_invalid = [&](v1::RenderImageRequest request, const std::string& cause) {
    for (const bool check_only : {false, true}) {
      request.set_check_only(check_only);
      ExpectRefused("a", request, grpc::INVALID_ARGUMENT, cause);
    }
  };
  expect_invalid(Raw(100'001), "shutter must be from 0 to 100000, not 100001");
  expect_invalid(Request(static_cast<v1::ImageFormat>(77)), "format must be");
  expect_invalid(Request(v1::IMAGE_FORMAT_PNG, {}, 16'385, 1), "from 1 to 16384, not 16385");
  expect_invalid(Request(v1::IMAGE_FORMAT_SVG, {}, 1, 16'385), "from 1 to 16384, not 16385");
  expect_invalid(Request(v1::IMAGE_FORMAT_WEBP, {}, 16'384, 1), "at most 16383 pixels a side");
  v1::RenderImageRequest request = Raw({});
  for (const double dpi : {-1.0, 0.5, 1e6, std::nan("")}) {
    request.set_dpi(dpi);
    expect_invalid(request, "dpi must be from 1 to 100000");
  }
  EXPECT_EQ(Render("a", Request(v1::IMAGE_FORMAT_RGBA, {}, 16'384, 2)).size(), 16'384 * 2 * 4);
}

TEST_F(Exposures, AWatcherGetsThemWithinBounds) {
  Restart({.tokens = {{"full"}, {"view", /*watch_only=*/true}}}, FastMachine());
  const auto bearing = [](const std::string& token) {
    auto context = std::make_unique<Context>();
    context->AddMetadata("authorization", "Bearer " + token);
    return context;
  };
  v1::CreateSimulationRequest create;
  create.set_name("a");
  create.mutable_scene()->set_model("physarum");
  *create.mutable_scene()->mutable_params() = ParseValues(kPaths);
  v1::CreateSimulationResponse created;
  ASSERT_TRUE(stub_.CreateSimulation(bearing("full").get(), create, &created).ok());
  v1::StepResponse stepped;
  ASSERT_TRUE(stub_.Step(bearing("full").get(), Steps("a", 200), &stepped).ok());

  const auto as_watcher = [&](v1::RenderImageRequest request) {
    request.set_name("a");
    const auto context = bearing("view");
    const auto reader = stub_.RenderImage(context.get(), request);
    for (v1::RenderImageResponse piece; reader->Read(&piece);) continue;
    return reader->Finish().error_message();
  };
  // More in a row than it may have at once.
  for (int i = 0; i < 10; ++i) EXPECT_EQ(as_watcher(Raw(2)), "");
  v1::RenderImageRequest dear = Request(v1::IMAGE_FORMAT_PNG, 200, 4096, 4096);
  dear.set_tile_samples(1 << 14);
  EXPECT_THAT(as_watcher(dear), HasSubstr("a watch-only token may ask for 100000"));
  EXPECT_THAT(as_watcher(Request(v1::IMAGE_FORMAT_WEBP, {}, 8193, 1)), HasSubstr("8192"));
}

}  // namespace
}  // namespace throng::test
