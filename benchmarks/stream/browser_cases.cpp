#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "benchmarks/stream/browser.h"
#include "benchmarks/stream/cases.h"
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

constexpr auto kTurn = 4s;
constexpr std::uint64_t kInputsInTurn = 40;
constexpr int kLoads = 5;

enum class Network { kLoopback, kThin };

// The way to an address over a network.
class Route {
 public:
  Route(const std::string& target, Network network) : address_(target) {
    if (network == Network::kThin) address_ = relay_.emplace(target, 5, 50ms).address();
  }

  const std::string& address() const { return address_; }

 private:
  std::optional<Relay> relay_;
  std::string address_;
};

// A rig whose simulation plays, with a gateway in front of it and a browser that has no page yet.
struct Site {
  explicit Site(const Subject& subject, Rig::Use use = Rig::Use::kWatching)
      : rig(subject.server_program, subject.scene, use),
        gateway(subject.command_program, rig.address()),
        browser(subject.browser_command) {
    rig.Play();
  }

  Rig rig;
  Gateway gateway;
  Browser browser;
};

// What one client has done in its turns.
struct Turns {
  void Add(double rate, const std::vector<double>& more_delays) {
    rates.push_back(rate);
    delays.insert(delays.end(), more_delays.begin(), more_delays.end());
  }
  double FrameRate() const {
    return std::reduce(rates.begin(), rates.end()) / static_cast<double>(rates.size());
  }

  std::vector<double> rates;
  std::vector<double> delays;
};

void TakeDesktopTurn(const Site& site, Network network, Turns& turns) {
  const Route route(site.rig.address(), network);
  Viewer viewer(route.address(), {});
  const Clock::time_point start = Settle(viewer);
  sleep_for(kTurn);
  const double rate = FrameRate(viewer, start);
  turns.Add(rate, InputDelays(kInputsInTurn, [&](auto n) { return Point(viewer, n); }));
}

void TakeBrowserTurn(const Site& site, Network network, Turns& turns) {
  const Browser& browser = site.browser;
  const Route route(site.gateway.address(), network);
  browser.Open(site.gateway.LinkVia(route.address()));
  browser.Fit(PlainView().width(), PlainView().height());
  sleep_for(kSettling);
  const Clock::time_point start = Clock::now();
  const double before = browser.Frames().at(0);
  sleep_for(kTurn);
  const double shown = browser.Frames().at(0) - before;
  const double rate = PerSecond(std::lround(shown), start);
  turns.Add(rate, InputDelays(kInputsInTurn, [&](auto n) { return browser.Point(n); }));
  browser.Close();
}

// The order is symmetric, so that a scene or a machine that drifts favours neither.
Result AgainstDesktop(const Subject& subject, Network network) {
  const Site site(subject);
  Turns desktop;
  Turns browser;
  TakeDesktopTurn(site, network, desktop);
  TakeBrowserTurn(site, network, browser);
  TakeBrowserTurn(site, network, browser);
  TakeDesktopTurn(site, network, desktop);

  Result result = {
      fmt::format("{:.1f} against {:.1f} frames/s", browser.FrameRate(), desktop.FrameRate()),
      browser.FrameRate() >= 0.9 * desktop.FrameRate()};
  for (const double part : {0.5, 0.95}) {
    const double delay = Percentile(browser.delays, part);
    const double yardstick = Percentile(desktop.delays, part);
    result.figures +=
        fmt::format("; p{:.0f} {:.0f} against {:.0f} ms", 100 * part, delay, yardstick);
    result.meets_target &= delay <= yardstick + 30;
  }
  return result;
}

// The count begins and ends in a pause, so that no frame is under way.
Result Audience(Subject& subject) {
  constexpr int kWatchers = 30;
  const Site site(subject);
  const auto& [rig, gateway, browser] = site;
  rig.Pause();
  browser.Open(gateway.LinkVia(gateway.address()));
  const std::string link = browser.Share();
  browser.Close();
  for (int i = 0; i < kWatchers; ++i) browser.Open(link, 400 + 30 * i, 800 - 10 * i);

  const auto encodings_at_rest = [&] {
    sleep_for(4s);
    return rig.Metric("throng_frames_encoded_total");
  };
  const double encoded = encodings_at_rest();
  const std::vector<double> before = browser.Frames();
  rig.Play(1);
  sleep_for(15s);
  rig.Pause();
  const double encodings = encodings_at_rest() - encoded;
  std::vector<double> shown = browser.Frames();
  std::ranges::transform(shown, before, shown.begin(), std::minus());
  const auto [least, most] = std::ranges::minmax(shown);
  return {fmt::format("{} encodes; {} to {} frames shown by each", encodings, least, most),
          encodings < 1.05 * most && least >= 0.9 * most};
}

std::string MedianAndWorst(const std::vector<double>& times) {
  return fmt::format("{:.0f} ms, worst {:.0f}", Percentile(times, 0.5), Percentile(times, 1));
}

Result FirstFrame(const Subject& subject, Network network) {
  const Site site(subject);
  std::vector<double> times;
  double bytes = 0;
  for (int i = 0; i < kLoads; ++i) {
    const Route route(site.gateway.address(), network);
    const Browser::Load load = site.browser.Open(site.gateway.LinkVia(route.address()));
    site.browser.Close();
    times.push_back(load.time_to_frame);
    bytes = std::max(bytes, load.bytes);
  }
  return {fmt::format("{:.0f} kB; {}", bytes / 1000, MedianAndWorst(times)),
          bytes < 400'000 && Percentile(times, 1) <= 1000};
}

// The page chooses the model, so the subject's scene has no part in this.
Result FreshGateway(Subject& subject) {
  const Browser browser(subject.browser_command);
  std::vector<double> times;
  for (int i = 0; i < kLoads; ++i) {
    const Gateway gateway(subject.command_program);
    times.push_back(browser.Open(gateway.LinkVia(gateway.address())).time_to_frame);
    browser.Close();
  }
  return {MedianAndWorst(times), true};
}

// Returns a step after which all are the reloaded model's.
std::uint64_t AwaitReload(const Rig& rig, std::uint64_t reloads) {
  for (const auto end = Clock::now() + 30s; Clock::now() < end; sleep_for(8ms)) {
    const v1::Simulation simulation = rig.Get();
    if (simulation.reloads() == reloads) return simulation.step();
  }
  throw std::runtime_error("the edit did not run");
}

// Each keystroke gives a constant of the agents' rule a new last digit.
Result Editor(Subject& subject) {
  const std::map<std::string, std::string> constants = {{"boids", "params.noise * (2.0"},
                                                        {"physarum", "return 2.0"},
                                                        {"network", "growth / (1.0"},
                                                        {"space", "+ 70.0"}};
  const Site site(subject, Rig::Use::kEditing);
  const auto& [rig, gateway, browser] = site;
  browser.Open(gateway.LinkVia(gateway.address()));
  browser.Edit(constants.at(subject.scene.model()));
  std::vector<double> times;
  for (std::uint64_t digit = 1; digit <= 9; ++digit) {
    sleep_for(1s);
    browser.Key(std::to_string(digit));
    times.push_back(browser.Pass(AwaitReload(rig, digit)));
    browser.Key("Shift+ArrowLeft");
  }
  return {fmt::format("{}; the first {:.0f}", MedianAndWorst(times), times.front()),
          Percentile(times, 1) <= 1000};
}

constexpr const char* kLikeDesktop = "90 % of the desktop's frames; input at most 30 ms later";
constexpr const char* kQuickLoad = "Under 400 kB; first frame within 1 s";

constexpr auto kBrowserCases = std::to_array<Case>({
    {"web-loopback", "Browser, loopback", kLikeDesktop,
     [](Subject& subject) { return AgainstDesktop(subject, Network::kLoopback); }},
    {"web-thin", "Browser, 5 Mbit/s, 50 ms", kLikeDesktop,
     [](Subject& subject) { return AgainstDesktop(subject, Network::kThin); }},
    {"web-audience", "30 pages of a watch-only link", "One encode a frame; none starved", Audience},
    {"web-load", "Page loaded, loopback", kQuickLoad,
     [](Subject& subject) { return FirstFrame(subject, Network::kLoopback); }},
    {"web-load-thin", "Page loaded, 5 Mbit/s, 50 ms", kQuickLoad,
     [](Subject& subject) { return FirstFrame(subject, Network::kThin); }},
    {"web-fresh", "Page loaded, with no simulation yet", "None", FreshGateway},
    {"web-editor", "A rule edited in the page", "From keystroke to its frame, within 1 s", Editor},
});

}  // namespace

std::span<const Case> BrowserCases() { return kBrowserCases; }

}  // namespace throng::bench
