// Watch, from the real server through real sockets to the real client.

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <list>

#include "benchmarks/stream/relay.h"
#include "client/lib/remote.h"
#include "server/base/counters.h"
#include "server/rpc/server.h"
#include "tests/server/harness.h"
#include "tests/stream/watcher.h"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using client::Named;
using client::Picture;
using client::Stub;
using testing::HasSubstr;

constexpr const char* kFlock = "agents=60 width=300 height=200";

v1::View ViewOf(int width = 161, int height = 101) {
  v1::View view;
  view.set_width(width);
  view.set_height(height);
  view.set_frame_rate(30);
  return view;
}

v1::View Pinned(v1::Codec codec, double scale = 1, v1::View view = ViewOf()) {
  view.mutable_pins()->set_codec(codec);
  view.mutable_pins()->set_scale(scale);
  return view;
}

int Green(std::uint32_t pixel) { return static_cast<int>(pixel >> 8 & 255); }

// Of green, with each pixel of the truth against the one that covers it.
double MeanError(const Picture& picture, const std::vector<std::uint32_t>& truth) {
  const std::size_t width = picture.frame.width();
  const std::size_t height = picture.frame.height();
  double sum = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const std::size_t x = i % width * picture.width / width;
    const std::size_t y = i / width * picture.height / height;
    sum += std::abs(Green(picture.pixels.at(y * picture.width + x)) - Green(truth[i]));
  }
  return sum / static_cast<double>(truth.size());
}

class Watch : public testing::Test {
 protected:
  void Create(const std::string& params = kFlock, const std::string& model = "boids") {
    auto request = Named<v1::CreateSimulationRequest>("a");
    request.mutable_scene()->set_model(model);
    *request.mutable_scene()->mutable_params() = ParseValues(params);
    remote_.Call(&Stub::CreateSimulation, request);
    Step(30);
  }

  void Step(std::uint64_t steps) {
    auto request = Named<v1::StepRequest>("a");
    request.set_steps(steps);
    remote_.Call(&Stub::Step, request);
  }

  void Play() { remote_.Call(&Stub::Play, Named<v1::PlayRequest>("a")); }

  std::uint64_t Pause() {
    return remote_.Call(&Stub::Pause, Named<v1::PauseRequest>("a")).simulation().step();
  }

  static void Set(Watcher& watcher, const std::string& params, std::uint64_t command_id) {
    v1::WatchRequest request;
    *request.mutable_command()->mutable_parameters()->mutable_params() = ParseValues(params);
    request.set_command_id(command_id);
    watcher.stream().Send(request);
  }

  // What RenderImage makes of the view now.
  std::vector<std::uint32_t> Truth(const v1::View& view = ViewOf()) {
    auto request = Named<v1::RenderImageRequest>("a");
    *request.mutable_view() = view;
    request.set_format(v1::IMAGE_FORMAT_RGBA);
    client::ResponseStream pieces(remote_, &Stub::RenderImage, request);
    std::vector<std::uint8_t> rgba;
    while (const auto piece = pieces.Next()) {
      rgba.insert(rgba.end(), piece->data().begin(), piece->data().end());
    }
    std::vector<std::uint32_t> pixels;
    for (std::size_t i = 0; i < rgba.size(); i += 4) {
      pixels.push_back(0xff000000 | rgba[i] << 16 | rgba[i + 1] << 8 | rgba[i + 2]);
    }
    return pixels;
  }

  std::optional<rpc::Server> server_{std::in_place, DefaultMachine().device,
                                     rpc::ServerOptions{.address = "127.0.0.1:0"}};
  const std::string address_ = server_->address();
  client::Remote remote_{client::Endpoint{.address = address_}, {}};
};

TEST_F(Watch, APausedRunShowsAtOnceThenExactlyThenNoMore) {
  Create();
  const v1::View view = ViewOf(321, 241);
  const std::uint64_t sent = counters.frames_sent;
  const std::uint64_t bytes = counters.frame_bytes_sent;
  Watcher watcher(address_, "a", view);
  const Picture lossy = watcher.Next();
  EXPECT_EQ(std::tuple(lossy.frame.sequence(), lossy.frame.step(), lossy.frame.lossless()),
            std::tuple(1, 30, false));
  EXPECT_EQ(std::tuple(lossy.frame.settings().codec(), lossy.width, lossy.height),
            std::tuple(v1::CODEC_WEBP, 321, 241));
  EXPECT_GT(lossy.frame.timing().draw_milliseconds(), 0);
  EXPECT_GT(lossy.frame.timing().encode_milliseconds(), 0);

  const Picture exact = watcher.Next();
  EXPECT_EQ(std::tuple(exact.frame.sequence(), exact.frame.lossless()), std::tuple(2, true));
  EXPECT_EQ(exact.pixels, Truth(view));
  EXPECT_TRUE(watcher.IsSilent());
  EXPECT_EQ(counters.frames_sent - sent, 2);
  EXPECT_EQ(counters.frame_bytes_sent - bytes, lossy.encoded_bytes + exact.encoded_bytes);
}

TEST_F(Watch, TheCameraAndLookParametersRedrawAPausedRun) {
  Create();
  v1::View view = ViewOf();
  Watcher watcher(address_, "a", view);
  const Picture before = watcher.Lossless();

  view.mutable_camera()->set_zoom(2);
  watcher.SetView(view, 1);
  EXPECT_EQ(watcher.Next().frame.command_id(), 1);
  const Picture zoomed = watcher.Lossless();
  EXPECT_EQ(zoomed.frame.units_per_pixel(), before.frame.units_per_pixel() / 2);
  EXPECT_EQ(zoomed.pixels, Truth(view));

  Set(watcher, "trails=false", 2);
  EXPECT_EQ(watcher.Next().frame.command_id(), 2);
  const Picture bare = watcher.Lossless();
  EXPECT_NE(bare.pixels, zoomed.pixels);
  EXPECT_EQ(bare.pixels, Truth(view));
}

TEST_F(Watch, AFrameNamesTheCommandThatItShows) {
  Create();
  Play();
  Watcher watcher(address_, "a", ViewOf());
  for (std::uint64_t id = 1; id <= 6; ++id) {
    Set(watcher, id % 2 == 1 ? "background=#ffffff" : "background=#000000", id);
    const std::uint64_t applied = watcher.NextReceipt().step();
    const Picture first =
        watcher.Until([&](const auto& frame) { return frame.command_id() == id; });
    EXPECT_GT(first.frame.step(), applied);
    EXPECT_NEAR(MeanError(first, std::vector(first.pixels.size(), 0U)), id % 2 * 255, 80);
  }
}

TEST_F(Watch, APictureThatStandsStillWhilePlayingFallsSilent) {
  Create("agents=1 width=32 height=32 deposit=0", "physarum");
  Play();
  Watcher watcher(address_, "a", ViewOf());
  watcher.Lossless();
  EXPECT_TRUE(watcher.IsSilent());
  const std::uint64_t step = Pause();
  EXPECT_EQ(watcher.Lossless().frame.step(), step);
}

TEST_F(Watch, BothCodecsShowTheSimulationAtAnyScale) {
  Create();
  Watcher watcher(address_, "a", ViewOf());
  const double units_per_pixel = watcher.Next().frame.units_per_pixel();
  std::uint64_t id = 0;
  for (const double scale : {1.0, 0.5, 1.0}) {
    for (const v1::Codec codec : {v1::CODEC_H264, v1::CODEC_WEBP}) {
      SCOPED_TRACE(testing::Message() << v1::Codec_Name(codec) << " at " << scale);
      const std::vector<std::uint32_t> earlier = Truth();
      Step(10);
      watcher.SetView(Pinned(codec, scale), ++id);
      const Picture picture = watcher.Until([&](auto& frame) { return frame.command_id() == id; });
      EXPECT_EQ(picture.frame.settings().codec(), codec);
      EXPECT_EQ(std::pair(picture.width, picture.height),
                scale == 1 ? std::pair(161U, 101U) : std::pair(80U, 50U));
      EXPECT_EQ(std::tuple(picture.frame.width(), picture.frame.units_per_pixel()),
                std::tuple(161, units_per_pixel));
      EXPECT_LT(MeanError(picture, Truth()),
                (scale == 1 ? 0.4 : 0.7) * MeanError(picture, earlier));
    }
  }
}

TEST_F(Watch, ASizeThatH264CannotTakeComesAsWebp) {
  Create();
  const Picture picture = Watcher(address_, "a", Pinned(v1::CODEC_H264, 1, ViewOf(300, 1))).Next();
  EXPECT_EQ(std::tuple(picture.frame.settings().codec(), picture.width, picture.height),
            std::tuple(v1::CODEC_WEBP, 300, 1));
}

TEST_F(Watch, ABadPinIsRefusedAndTheStreamGoesOn) {
  Create();
  Watcher watcher(address_, "a", ViewOf());
  watcher.SetView(Pinned(v1::CODEC_H264, std::nan("")), 4);
  const v1::Receipt receipt = watcher.NextReceipt();
  EXPECT_EQ(receipt.command_id(), 4);
  EXPECT_THAT(receipt.error(), HasSubstr("pins.scale must be from 0.25 to 1"));
  Step(1);
  EXPECT_EQ(watcher.Until([](auto& frame) { return frame.step() == 31; }).width, 161);
  EXPECT_THAT(Watcher(address_, "a", Pinned(static_cast<v1::Codec>(9))).NextTrouble(),
              HasSubstr("pins.codec must be CODEC_WEBP or CODEC_H264, not 9"));
}

TEST_F(Watch, EqualViewsShareTheDrawingAndTheWebp) {
  Create();
  // Without acks and with a window of one, each gets exactly one frame and no lossless one.
  const auto once = [](v1::View view) {
    view.mutable_pins()->set_window(1);
    return view;
  };
  const std::uint64_t drawn = counters.frames_drawn;
  const std::uint64_t encoded = counters.frames_encoded;
  std::list<Watcher> watchers;
  for (int i = 0; i < 5; ++i) watchers.emplace_back(address_, "a", once(ViewOf()));
  for (int i = 0; i < 2; ++i) watchers.emplace_back(address_, "a", once(Pinned(v1::CODEC_H264)));
  watchers.emplace_back(address_, "a", once(Pinned(v1::CODEC_WEBP, 0.5)));
  for (Watcher& watcher : watchers) {
    EXPECT_EQ(watcher.NextUnacknowledged().frame.step(), 30);
    EXPECT_EQ(watcher.NextStats().step(), 30);
  }
  EXPECT_EQ(counters.frames_drawn - drawn, 1);
  EXPECT_EQ(counters.frames_encoded - encoded, 1 + 2 + 1);
}

TEST_F(Watch, EqualViewsOfAPlayingRunShareToo) {
  Create();
  v1::View view = ViewOf();
  view.mutable_pins()->set_quality(80);
  view.mutable_pins()->set_window(64);
  std::list<Watcher> watchers;
  for (int i = 0; i < 6; ++i) watchers.emplace_back(address_, "a", view).Lossless();
  const std::uint64_t encoded = counters.frames_encoded;
  const std::uint64_t sent = counters.frames_sent;
  Play();
  for (int frame = 0; frame < 30; ++frame) {
    for (Watcher& watcher : watchers) watcher.Next();
  }
  Pause();
  for (Watcher& watcher : watchers) watcher.Lossless();
  EXPECT_GT(counters.frames_sent - sent, 5 * (counters.frames_encoded - encoded));
}

TEST_F(Watch, AViewThatMovesLeavesTheOthersAlone) {
  Create();
  Watcher still(address_, "a", ViewOf());
  Watcher moving(address_, "a", ViewOf());
  still.Lossless();
  moving.Lossless();
  v1::View view = ViewOf();
  view.mutable_camera()->set_zoom(3);
  moving.SetView(view);
  EXPECT_EQ(moving.Lossless().pixels, Truth(view));
  EXPECT_TRUE(still.IsSilent());
  Step(1);
  EXPECT_EQ(still.Lossless().pixels, Truth());
}

TEST_F(Watch, AThinLinkBringsH264ToThoseWhoOfferIt) {
  Create("agents=4000 width=160 height=100", "physarum");
  Play();
  const bench::Relay relay(address_, 0.1, 20ms);
  v1::View view = ViewOf();
  view.add_codecs(v1::CODEC_WEBP);
  view.add_codecs(v1::CODEC_H264);
  Watcher watcher(relay.address(), "a", view);
  EXPECT_EQ(watcher.Next().frame.settings().codec(), v1::CODEC_WEBP);
  const Picture picture = watcher.Until([](const v1::Frame& frame) {
    return frame.settings().codec() == v1::CODEC_H264 &&
           frame.link().limit() == v1::Link::LIMIT_NETWORK;
  });
  EXPECT_GE(picture.frame.link().round_trip_milliseconds(), 20);
}

TEST_F(Watch, APausedViewSettlesToTheExposureOfAStillWhereverItsCameraGoes) {
  Create(std::string(kFlock) + " draw_as=paths shutter=20");
  v1::View view = ViewOf();
  Watcher watcher(address_, "a", view);
  EXPECT_EQ(watcher.Lossless().pixels, Truth(view));
  view.mutable_camera()->set_roll(30);
  watcher.SetView(view);
  EXPECT_EQ(watcher.Lossless().pixels, Truth(view));
}

TEST_F(Watch, ALosslessFrameGivesWayToAChange) {
  Create("agents=30000 width=480 height=270", "physarum");
  // The exact picture would take half a minute.
  const bench::Relay relay(address_, 0.2, 0ms);
  v1::View view = ViewOf(800, 450);
  view.set_quality(1);
  Watcher watcher(relay.address(), "a", view);
  watcher.Next();
  const std::uint64_t lossy_bytes = counters.frame_bytes_sent;
  for (int i = 0; i < 100 && counters.frame_bytes_sent == lossy_bytes; ++i) watcher.IsSilent();
  watcher.SetView(ViewOf());
  const Picture next = watcher.Next();
  EXPECT_EQ(std::tuple(next.frame.sequence(), next.frame.lossless(), next.width),
            std::tuple(3, false, 161));
}

TEST_F(Watch, TheClientOutlastsItsServerAndKeepsItsView) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / ("throng-watch-" + std::to_string(getpid()));
  const rpc::ServerOptions options{.address = address_, .data_dir = folder};
  server_.emplace(DefaultMachine().device, options);
  Create();
  Watcher watcher(address_, "a", ViewOf());
  watcher.SetView(Pinned(v1::CODEC_H264, 1, ViewOf(64, 48)));
  watcher.Until([](auto& frame) { return frame.width() == 64 && frame.lossless(); });

  server_.emplace(DefaultMachine().device, options);
  EXPECT_NE(watcher.NextTrouble(), "");
  const v1::Frame frame = watcher.Next().frame;
  EXPECT_EQ(std::tuple(frame.sequence(), frame.step(), frame.width(), frame.settings().codec()),
            std::tuple(1, 30, 64, v1::CODEC_H264));

  server_.emplace(DefaultMachine().device, rpc::ServerOptions{.address = address_});
  watcher.NextTrouble();
  EXPECT_THAT(watcher.NextTrouble(), HasSubstr("simulation"));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace throng::test
