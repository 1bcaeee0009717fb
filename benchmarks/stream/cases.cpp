#include "benchmarks/stream/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <future>
#include <list>
#include <numeric>

#include "benchmarks/stream/fidelity.h"
#include "benchmarks/stream/measures.h"
#include "benchmarks/stream/relay.h"
#include "benchmarks/stream/rig.h"
#include "benchmarks/stream/viewer.h"

namespace throng::bench {
namespace {

using namespace std::chrono_literals;
using client::Named;
using client::Stub;
using std::this_thread::sleep_for;
using Sightings = std::vector<Sighting>;

constexpr auto kSpell = 6s;

// In milliseconds, from before a frame's step began until the frame was decoded.
double AgeOf(const Sighting& sighting, const StepClock& clock) {
  return Milliseconds(sighting.time - clock.Before(sighting.picture.frame.step()));
}

std::vector<double> Ages(const Subject& subject, const Sightings& sightings,
                         const StepClock& clock) {
  std::vector<double> ages;
  for (const Sighting& sighting : sightings) {
    ages.push_back(AgeOf(sighting, clock));
    if (!subject.trace) continue;
    const v1::Frame& frame = sighting.picture.frame;
    fmt::print(stderr, "{:6.2f} s  age {:4.0f} ms  {:6} bytes  {}  {}  {}\n",
               Seconds(sighting.time - sightings.front().time).count(), ages.back(),
               sighting.picture.encoded_bytes, frame.settings().ShortDebugString(),
               frame.link().ShortDebugString(), frame.timing().ShortDebugString());
  }
  return ages;
}

// The milliseconds that each call takes, on the viewer's own connection. They change nothing.
std::vector<double> TimeControlCalls(const Viewer& viewer, Clock::duration duration) {
  std::vector<double> times;
  for (const auto end = Clock::now() + duration; Clock::now() < end; sleep_for(110ms)) {
    const Clock::time_point start = Clock::now();
    viewer.connection().Call(&Stub::SetParameters, Named<v1::SetParametersRequest>(kShown));
    times.push_back(Milliseconds(Clock::now() - start));
  }
  return times;
}

// Runs the scene again for the true pictures, which costs the stream nothing.
double ReplayedPsnr(const Rig& rig, const Sightings& sightings) {
  rig.Pause();
  rig.Create("twin");
  std::uint64_t step = 0;
  double sum = 0;
  int count = 0;
  for (const auto& [time, picture] : sightings) {
    if (picture.pixels.empty()) continue;
    rig.Step("twin", picture.frame.step() - step);
    step = picture.frame.step();
    sum += LumaError(picture, TrueLuma(rig, "twin", PlainView()));
    ++count;
  }
  return Decibels(sum / count);
}

// A rig whose simulation plays at its model's rate.
struct Playing : Rig {
  explicit Playing(const Subject& subject) : Rig(subject.server_program, subject.scene) { Play(); }
};

double LoopbackFrameRate(Subject& subject) {
  if (subject.loopback_frame_rate) return *subject.loopback_frame_rate;
  const Playing rig(subject);
  Viewer viewer(rig.address(), {});
  const Clock::time_point start = Settle(viewer);
  sleep_for(kSpell);
  return subject.loopback_frame_rate.emplace(FrameRate(viewer, start));
}

Result Loopback(Subject& subject) {
  const double frame_rate = LoopbackFrameRate(subject);
  const Playing rig(subject);
  Viewer viewer(rig.address(), {});
  Settle(viewer);
  const auto delays = InputDelays(80, [&](auto n) { return Point(viewer, n); });
  const double delay = Percentile(delays, 0.95);
  return {fmt::format("p95 {:.0f} ms; {:.1f} frames/s", delay, frame_rate),
          delay <= 3000 / kFrameRate};
}

Result LongLink(Subject& subject) {
  const double loopback = LoopbackFrameRate(subject);
  const Playing rig(subject);
  const Relay relay(rig.address(), 100, 150ms);
  Viewer viewer(relay.address(), {});
  const Clock::time_point start = Settle(viewer);
  sleep_for(kSpell);
  const double share = FrameRate(viewer, start) / loopback;
  return {fmt::format("{:.0f} %", 100 * share), share >= 0.9};
}

Result ThinLink(Subject& subject) {
  const double loopback = LoopbackFrameRate(subject);
  const Playing rig(subject);
  std::optional<StepClock> clock(rig);
  const Relay relay(rig.address(), 5, 50ms);
  Viewer viewer(relay.address(), {.keep_every = 10});
  const Clock::time_point start = Settle(viewer);
  const double slowest_call = Percentile(TimeControlCalls(viewer, 10s), 1);
  const double share = FrameRate(viewer, start) / loopback;
  const Sightings sightings = viewer.Since(start);
  const double age = Percentile(Ages(subject, sightings, *clock), 0.95);
  clock.reset();
  const double psnr = ReplayedPsnr(rig, sightings);
  return {fmt::format("{:.0f} ms; slowest call {:.0f} ms; {:.0f} % at {:.1f} dB", age, slowest_call,
                      100 * share, psnr),
          age < 200 && slowest_call < 200 && share >= 0.8 && psnr >= 30};
}

Result Congestion(Subject& subject) {
  const Playing rig(subject);
  const StepClock clock(rig);
  Relay relay(rig.address(), 50, 50ms);
  Viewer viewer(relay.address(), {});
  const Clock::time_point start = Settle(viewer);
  relay.SetRate(2);
  sleep_for(kSpell);
  relay.SetRate(50);
  const Clock::time_point relieved = Clock::now();
  sleep_for(6s);

  // It is back once the link never holds it back again, at full quality and size.
  const Sightings sightings = viewer.Since(start);
  Clock::time_point back = relieved;
  for (const auto& [time, picture] : sightings) {
    const v1::StreamSettings& settings = picture.frame.settings();
    if (settings.quality() < 80 || settings.scale() < 1 ||
        picture.frame.link().limit() == v1::Link::LIMIT_NETWORK) {
      back = std::max(back, time);
    }
  }
  const double oldest = Percentile(Ages(subject, sightings, clock), 1);
  const Seconds recovery = back - relieved;
  return {fmt::format("oldest {:.0f} ms; back in {:.1f} s", oldest, recovery.count()),
          oldest <= 1000 && recovery <= 5s};
}

Result StoppedViewer(Subject& subject) {
  const Playing rig(subject);
  Viewer viewer(rig.address(), {});
  client::os::Process other({subject.own_program, "--watch", rig.address()},
                            client::os::Process::Kind::kFilter);
  const pid_t other_id = std::stoi(other.ReadLine().value_or("no id"));
  Settle(viewer);
  const auto measure = [&] {
    const Clock::time_point start = Clock::now();
    const std::uint64_t step = rig.Get().step();
    sleep_for(5s);
    return std::array{PerSecond(rig.Get().step() - step, start), FrameRate(viewer, start),
                      rig.ResidentMegabytes()};
  };
  const auto before = measure();
  kill(other_id, SIGSTOP);
  const auto after = measure();
  other.Kill();
  return {
      fmt::format("steps {:.0f} %, frames {:.0f} %; {:.0f} then {:.0f} MB",
                  100 * after[0] / before[0], 100 * after[1] / before[1], before[2], after[2]),
      after[0] >= 0.9 * before[0] && after[1] >= 0.9 * before[1] && after[2] < 1.03 * before[2]};
}

Result Crowd(Subject& subject) {
  const Playing rig(subject);
  std::list<Viewer> viewers;
  for (int i = 0; i < 32; ++i) {
    viewers.emplace_back(rig.address(), Viewer::Options{.view = PlainView(), .decodes = false});
  }
  Settle(viewers.back());
  const double encoded = rig.Metric("throng_frames_encoded_total");
  const Clock::time_point start = Clock::now();
  sleep_for(kSpell);
  std::vector<double> rates;
  for (const Viewer& viewer : viewers) rates.push_back(FrameRate(viewer, start));
  const double encodings =
      PerSecond(std::lround(rig.Metric("throng_frames_encoded_total") - encoded), start);
  const auto [least, most] = std::ranges::minmax(rates);
  return {fmt::format("{:.2f} encodes a frame; {:.1f} to {:.1f} frames/s", encodings / most, least,
                      most),
          encodings < 1.05 * most && least >= 0.9 * most};
}

// The outages differ in length, to meet the client's backoff at different points.
Result Restart(Subject& subject) {
  Playing rig(subject);
  Viewer viewer(rig.address(), {});
  viewer.Await({});
  Seconds longest{};
  for (const auto outage : {0ms, 10'400ms}) {
    rig.Stop();
    sleep_for(outage);
    rig.Start();
    const Clock::time_point ready = Clock::now();
    longest = std::max<Seconds>(longest, viewer.Await(ready).time - ready);
  }
  return {fmt::format("{:.1f} s", longest.count()), longest <= 3s};
}

// One pinned stream of the comparison.
struct Trial {
  Trial(const Rig& rig, v1::Codec codec, std::uint32_t quality)
      : viewer(rig.address(), {.view = Pinned(codec, quality), .keep_every = 1}) {}

  static v1::View Pinned(v1::Codec codec, std::uint32_t quality) {
    v1::View view = PlainView();
    view.mutable_pins()->set_codec(codec);
    view.mutable_pins()->set_quality(quality);
    view.mutable_pins()->set_scale(1);
    return view;
  }

  Viewer viewer;
  double bytes = 0;
  double error = 0;
};

// H.264's bytes at WebP's PSNR are interpolated between the streams on either side of it.
Result EqualFidelity(Subject& subject) {
  constexpr int kFrames = 60;
  const Rig rig(subject.server_program, subject.scene);
  Trial webp(rig, v1::CODEC_WEBP, 80);
  Trial coarse(rig, v1::CODEC_H264, 72);
  Trial fine(rig, v1::CODEC_H264, 84);
  const auto stride = static_cast<std::uint64_t>(rig.Get().rate() / kFrameRate);
  for (int frame = 0; frame < kFrames; ++frame) {
    const std::uint64_t step = rig.Get().step();
    const std::vector<float> truth = TrueLuma(rig, kShown, PlainView());
    for (Trial* trial : {&webp, &coarse, &fine}) {
      const Sighting seen = trial->viewer.Await({}, [&](auto& f) { return f.step() == step; });
      trial->error += LumaError(seen.picture, truth) / kFrames;
    }
    if (frame + 1 < kFrames) rig.Step(kShown, stride);
  }
  for (Trial* trial : {&webp, &coarse, &fine}) {
    std::vector<double> sizes;
    for (const auto& [time, picture] : trial->viewer.Since({})) {
      if (!picture.frame.lossless()) sizes.push_back(static_cast<double>(picture.encoded_bytes));
    }
    trial->bytes = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
  }
  const double part = std::log(webp.error / coarse.error) / std::log(fine.error / coarse.error);
  const double share = coarse.bytes * std::pow(fine.bytes / coarse.bytes, part) / webp.bytes;
  return {fmt::format("{:.0f} % of {:.0f} kB, at {:.1f} dB", 100 * share, webp.bytes / 1000,
                      Decibels(webp.error)),
          share <= 0.5};
}

Result BulkTransfer(Subject& subject) {
  const Playing rig(subject);
  auto large = Named<v1::CreateSimulationRequest>("large");
  large.mutable_scene()->set_model("vicsek");
  (*large.mutable_scene()->mutable_params())["agents"].set_number_value(200'000);
  rig.remote().Call(&Stub::CreateSimulation, large);
  const StepClock clock(rig);
  Viewer viewer(rig.address(), {});
  const Clock::time_point start = Settle(viewer);
  auto download = std::async(std::launch::async, [&] {
    const client::Remote remote(client::Endpoint{.address = rig.address()}, {});
    std::size_t bytes = 0;
    while (Clock::now() < start + 5s) {
      client::ResponseStream pieces(remote, &Stub::SaveSimulation,
                                    Named<v1::SaveSimulationRequest>("large"));
      while (const auto piece = pieces.Next()) bytes += piece->data().size();
    }
    return PerSecond(bytes, start) / 1e6;
  });
  const double slowest_call = Percentile(TimeControlCalls(viewer, 5s), 1);
  const double age = Percentile(Ages(subject, viewer.Since(start), clock), 0.95);
  return {fmt::format("{:.0f} ms; slowest call {:.0f} ms; beside {:.0f} MB/s", age, slowest_call,
                      download.get()),
          age < 200 && slowest_call < 200};
}

constexpr auto kCases = std::to_array<Case>({
    {"loopback", "Loopback", "From input to its frame, p95 within 100 ms", Loopback},
    {"long", "100 Mbit/s, 150 ms round trip", "90 % of the loopback frame rate", LongLink},
    {"thin", "5 Mbit/s, 50 ms",
     "p95 frame age and control calls under 200 ms; 80 % of the frame rate at 30 dB", ThinLink},
    {"congestion", "50, then 2, then 50 Mbit/s; 50 ms",
     "No frame older than 1 s; quality back in 5 s", Congestion},
    {"stopped", "One viewer stopped with SIGSTOP", "Steps and frames within 10 %; memory level",
     StoppedViewer},
    {"crowd", "32 WebP clients on one view", "One encode a frame; none starved", Crowd},
    {"restart", "Server restarted", "Frames within 3 s", Restart},
    {"codecs", "Equal luma PSNR", "H.264 takes half of WebP's bytes", EqualFidelity},
    {"bulk", "Checkpoints downloaded back to back, on loopback",
     "p95 frame age and control calls under 200 ms", BulkTransfer},
});

}  // namespace

std::span<const Case> DesktopCases() { return kCases; }

}  // namespace throng::bench
