// What the pacer makes of links, coders and clients, on a simulated clock.

#include "server/stream/frame_pacer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "server/codecs/quantiser.h"
#include "server/stream/command_marks.h"
#include "tests/stream/simulated_stream.h"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

// About a frame of Physarum. The default is about one of boids.
constexpr double kBusyFrame = 130'000;

v1::View PlainView(double frame_rate = 30) {
  v1::View view;
  view.set_width(960);
  view.set_height(540);
  view.set_frame_rate(frame_rate);
  return view;
}

v1::View FullView(double frame_rate = 30) {
  v1::View view = PlainView(frame_rate);
  view.add_codecs(v1::CODEC_WEBP);
  view.add_codecs(v1::CODEC_H264);
  return view;
}

bool AtItsBest(const Shown& frame) {
  return frame.settings.quality() == 80 && frame.settings.scale() == 1;
}

bool IsWebp(const Shown& frame) { return frame.settings.codec() == v1::CODEC_WEBP; }

// Twenty seconds, after some to settle.
Viewing Settled(const v1::View& view, const Conditions& conditions) {
  SimulatedStream stream(view, conditions);
  stream.Run(8);
  return stream.Run(20);
}

TEST(FramePacer, GivesUpNothingOnALinkThatIsOnlyLong) {
  for (const double rate : {30, 60}) {
    for (const double round_trip : {0.001, 0.08, 0.15, 0.6}) {
      SCOPED_TRACE(testing::Message() << rate << " frames/s, " << round_trip << " s");
      const Viewing viewing = Settled(FullView(rate), {.megabits = 100, .round_trip = round_trip});
      EXPECT_NEAR(viewing.FrameRate(), rate, 0.5);
      EXPECT_EQ(viewing.Share(AtItsBest), 1);
      EXPECT_EQ(viewing.Share(IsWebp), 1);
      // Drawing, encoding, sending and decoding take 25 ms.
      EXPECT_LT(viewing.Age(1), round_trip / 2 + 0.03);
      EXPECT_NEAR(viewing.last().link.round_trip_milliseconds(), 1000 * round_trip, 5);
      EXPECT_EQ(viewing.last().link.limit(), v1::Link::LIMIT_UNSPECIFIED);
    }
  }
}

TEST(FramePacer, FillsAThinLinkWithoutQueueing) {
  for (const double megabits : {0.5, 1.0, 2.0, 5.0, 10.0}) {
    SCOPED_TRACE(megabits);
    const Viewing viewing =
        Settled(FullView(), {.megabits = megabits, .round_trip = 0.05, .frame_bytes = kBusyFrame});
    EXPECT_GT(viewing.megabits, 0.8 * megabits);
    EXPECT_LT(viewing.Age(0.95), megabits < 1 ? 0.3 : 0.2);
    EXPECT_GT(viewing.FrameRate(), megabits < 2 ? 12 : 24);
    EXPECT_EQ(viewing.Share(IsWebp), 0);
    EXPECT_LE(viewing.ScaleChanges(), 2);
    EXPECT_NEAR(viewing.last().link.capacity_bits_per_second() / 1e6, megabits, 0.15 * megabits);
  }
}

// A queue that never quite drained would come to be taken for the link's length, and grow.
TEST(FramePacer, StaysFreshForMinutesOnAThinAndUnsteadyLink) {
  SimulatedStream stream(
      FullView(), {.megabits = 3, .round_trip = 0.05, .jitter = 0.03, .frame_bytes = kBusyFrame});
  stream.Run(120);
  const Viewing viewing = stream.Run(30);
  EXPECT_LT(viewing.Age(0.95), 0.25);
  EXPECT_GT(viewing.megabits, 0.8 * 3);
}

TEST(FramePacer, TellsAFullLinkThatIsAlsoLong) {
  const Viewing viewing =
      Settled(FullView(), {.megabits = 5, .round_trip = 0.3, .frame_bytes = kBusyFrame});
  EXPECT_GT(viewing.megabits, 4);
  EXPECT_GT(viewing.FrameRate(), 24);
  EXPECT_LT(viewing.Age(0.95), 0.15 + 0.2);
  EXPECT_EQ(viewing.last().link.limit(), v1::Link::LIMIT_NETWORK);
}

TEST(FramePacer, ChangesOnlyTheCodecIfThatIsEnough) {
  const Viewing viewing = Settled(FullView(), {.megabits = 5, .round_trip = 0.05});
  EXPECT_EQ(viewing.Share(IsWebp), 0);
  EXPECT_EQ(viewing.Share(AtItsBest), 1);
  EXPECT_NEAR(viewing.FrameRate(), 30, 0.5);
}

TEST(FramePacer, RidesOutCongestionAndRecoversWheneverItEnds) {
  for (int tenths = 40; tenths < 70; tenths += 3) {
    SCOPED_TRACE(tenths);
    SimulatedStream stream(FullView(), {.megabits = 50, .round_trip = 0.05, .frame_bytes = 50'000});
    stream.Run(3);
    stream.conditions.megabits = 2;
    const Viewing congested = stream.Run(tenths / 10.0);
    EXPECT_LT(congested.Age(1), 1);
    EXPECT_FALSE(AtItsBest(congested.last()));
    stream.conditions.megabits = 50;
    stream.Run(4);
    const Viewing recovered = stream.Run(5);
    EXPECT_EQ(recovered.Share(AtItsBest), 1);
    EXPECT_NEAR(recovered.FrameRate(), 30, 0.5);
    EXPECT_EQ(recovered.last().link.capacity_bits_per_second(), 0);
  }
}

TEST(FramePacer, RecoversFromATwentiethOfWhatItNeeds) {
  SimulatedStream stream(FullView(),
                         {.megabits = 0.8, .round_trip = 0.05, .frame_bytes = kBusyFrame});
  EXPECT_LT(stream.Run(15).last().settings.scale(), 1);
  stream.conditions.megabits = 50;
  stream.Run(5);
  EXPECT_EQ(stream.Run(5).Share(AtItsBest), 1);
}

TEST(FramePacer, TakesNeitherJitterNorHiccupsForCongestion) {
  const Viewing jittery =
      Settled(FullView(), {.megabits = 100, .round_trip = 0.05, .jitter = 0.06});
  EXPECT_GT(jittery.Share(AtItsBest), 0.95);
  EXPECT_GT(jittery.FrameRate(), 29);

  SimulatedStream stream(FullView(), {.megabits = 100, .round_trip = 0.05});
  for (const double hiccup : {0.0, 0.1, 0.3, 1.0}) {
    stream.Stall(hiccup);
    EXPECT_EQ(stream.Run(3).Share(AtItsBest), 1) << hiccup;
  }
}

TEST(FramePacer, FollowsARouteThatGrowsLonger) {
  SimulatedStream stream(FullView(), {.megabits = 100, .round_trip = 0.02});
  stream.Run(5);
  stream.conditions.round_trip = 0.2;
  stream.Run(7);
  const Viewing viewing = stream.Run(5);
  EXPECT_EQ(viewing.Share(AtItsBest), 1);
  EXPECT_NEAR(viewing.FrameRate(), 30, 0.5);
}

TEST(FramePacer, SpendsTheWholeLinkOnASlowPicture) {
  const Viewing viewing = Settled(
      FullView(60),
      {.megabits = 4, .round_trip = 0.05, .frame_bytes = kBusyFrame, .steps_per_second = 15});
  EXPECT_GT(viewing.FrameRate(), 14);
  EXPECT_GT(viewing.megabits, 3);
  EXPECT_EQ(viewing.Share([](const Shown& frame) { return frame.settings.scale() == 1; }), 1);
}

TEST(FramePacer, RelievesASlowEncoderByCodecAndThenByScale) {
  const Viewing enough = Settled(FullView(), {.encode_time = 0.05});
  EXPECT_EQ(enough.Share(IsWebp), 0);
  EXPECT_EQ(enough.Share(AtItsBest), 1);
  EXPECT_NEAR(enough.FrameRate(), 30, 0.5);

  SimulatedStream stream(FullView(), {.encode_time = 0.25});
  stream.Run(5);
  const Viewing shrunk = stream.Run(5);
  EXPECT_EQ(shrunk.last().settings.scale(), 0.5);
  EXPECT_EQ(shrunk.last().link.limit(), v1::Link::LIMIT_ENCODER);
  EXPECT_NEAR(shrunk.FrameRate(), 30, 0.5);
  stream.conditions.encode_time = 0.01;
  EXPECT_TRUE(AtItsBest(stream.Run(3).last()));
}

TEST(FramePacer, StaysWithAnEncodingThatOthersShare) {
  EXPECT_EQ(Settled(FullView(), {.encode_time = 0.05, .encoding_is_shared = true}).Share(IsWebp),
            1);
}

TEST(FramePacer, RelievesASlowDecoder) {
  const Viewing viewing = Settled(FullView(), {.decode_time = 0.13});
  EXPECT_EQ(viewing.last().settings.scale(), 0.75);
  EXPECT_EQ(viewing.last().settings.quality(), 80);
  EXPECT_EQ(viewing.last().link.limit(), v1::Link::LIMIT_CLIENT);
  EXPECT_GT(viewing.FrameRate(), 29);
}

TEST(FramePacer, KeepsASlowClientsFramesFreshAndFine) {
  for (const bool reports : {true, false}) {
    SCOPED_TRACE(reports);
    const Viewing viewing = Settled(PlainView(60), {.show_time = 0.2, .client_reports = reports});
    EXPECT_NEAR(viewing.FrameRate(), 4.7, 0.3);
    // Two frames' time, or three for a client that cannot be told from a link.
    EXPECT_LT(viewing.Age(1), reports ? 0.42 : 0.63);
    EXPECT_EQ(viewing.Share(AtItsBest), 1);
  }
}

TEST(FramePacer, GivesAClientThatOffersNothingWebpAtItsSize) {
  const Viewing viewing = Settled(PlainView(), {.megabits = 1, .round_trip = 0.05});
  EXPECT_EQ(viewing.Share(IsWebp), 1);
  EXPECT_EQ(viewing.Share([](const Shown& frame) { return frame.settings.scale() == 1; }), 1);
  EXPECT_LT(viewing.last().settings.quality(), 20);
  EXPECT_LT(viewing.Age(0.95), 0.35);
}

TEST(FramePacer, KeepsEachPinAndFitsTheLinkWithTheRest) {
  const auto with = [](void (*pin)(v1::StreamSettings&)) {
    v1::View view = FullView();
    pin(*view.mutable_pins());
    const Viewing viewing =
        Settled(view, {.megabits = 2, .round_trip = 0.05, .frame_bytes = kBusyFrame});
    SCOPED_TRACE(view.pins().ShortDebugString());
    EXPECT_EQ(viewing.Share([&](const Shown& frame) {
      v1::StreamSettings pinned = frame.settings;
      pin(pinned);
      return pinned.SerializeAsString() == frame.settings.SerializeAsString();
    }),
              1);
    EXPECT_LT(viewing.Age(0.95), 0.3);
    return viewing.FrameRate();
  };
  EXPECT_GT(with([](auto& pins) { pins.set_codec(v1::CODEC_WEBP); }), 12);
  EXPECT_GT(with([](auto& pins) { pins.set_quality(85); }), 8);
  EXPECT_GT(with([](auto& pins) { pins.set_scale(1); }), 20);
  EXPECT_GT(with([](auto& pins) { pins.set_frame_rate(50); }), 45);
  EXPECT_GT(with([](auto& pins) { pins.set_window(1); }), 3);
}

TEST(FramePacer, PinsThatAskTooMuchCostFramesAndBuildNoQueue) {
  v1::View view = FullView();
  view.mutable_pins()->set_quality(80);
  view.mutable_pins()->set_scale(1);
  view.mutable_pins()->set_frame_rate(30);
  SimulatedStream stream(view, {.megabits = 2, .round_trip = 0.05, .frame_bytes = 60'000});
  stream.Run(60);
  const Viewing viewing = stream.Run(20);
  // A frame takes 120 ms to send.
  EXPECT_NEAR(viewing.FrameRate(), 7.8, 0.7);
  EXPECT_LT(viewing.Age(0.95), 0.45);
}

TEST(FramePacer, IgnoresAcksThatCannotBeTrue) {
  stream::FramePacer pacer;
  const Clock::time_point start(1s);
  pacer.SetView(FullView(), start);
  const stream::FrameCost cost{.settings = pacer.Settings(), .bytes = 1000};
  pacer.Started(start);
  pacer.Started(start);
  pacer.Acknowledged({.sequence = 99}, start);
  EXPECT_FALSE(pacer.NextStart());

  pacer.Sent(cost, start);
  pacer.Sent(cost, start);
  EXPECT_FALSE(pacer.NextStart());
  const Seconds nan(std::numeric_limits<double>::quiet_NaN());
  pacer.Acknowledged({1, nan, nan}, start + 50ms);
  EXPECT_NEAR(pacer.Link().round_trip_milliseconds(), 50, 0.01);
  pacer.Acknowledged({2, Seconds(1e300), Seconds(1e300)}, start + 60ms);
  EXPECT_LT(pacer.NextStart().value_or(Clock::time_point::max()), start + 100ms);
  EXPECT_EQ(pacer.Settings().frame_rate(), 30);
}

TEST(Quality, EveryQuantiserHasAQualityThatLeadsBackToIt) {
  for (int quantiser = stream::QuantiserFor(100); quantiser <= stream::QuantiserFor(1);
       ++quantiser) {
    EXPECT_EQ(stream::QuantiserFor(stream::QualityFor(quantiser)), quantiser);
  }
}

TEST(CommandMarks, ShowARequestNoSoonerThanThoseBeforeIt) {
  stream::CommandMarks marks;
  marks.Add(1, 5);
  marks.AddForNextStep(2);
  marks.Add(3, 6);
  EXPECT_EQ(marks.ShownBy(4), 0);
  EXPECT_EQ(marks.ShownBy(6), 1);
  marks.Stepped(7);
  EXPECT_EQ(marks.ShownBy(6), 1);
  EXPECT_EQ(marks.ShownBy(7), 3);
}

}  // namespace
}  // namespace throng::test
