#include "benchmarks/stream/viewer.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace throng::bench {
namespace {

constexpr std::chrono::seconds kPatience(30);

}  // namespace

v1::View PlainView() {
  v1::View view;
  view.set_width(960);
  view.set_height(540);
  view.set_frame_rate(kFrameRate);
  return view;
}

v1::View FullView() {
  v1::View view = PlainView();
  view.add_codecs(v1::CODEC_WEBP);
  view.add_codecs(v1::CODEC_H264);
  return view;
}

Viewer::Viewer(const std::string& address, const Options& options)
    : connection_(address), stream_(connection_, kShown, options.view, MakeHandlers(options)) {}

client::WatchStream::Handlers Viewer::MakeHandlers(const Options& options) {
  client::WatchStream::Handlers handlers{.on_outage = [](const std::string&) {},
                                         .on_end =
                                             [this](const auto& ending) {
                                               const std::scoped_lock lock(mutex_);
                                               ending_ = ending.reason;
                                             }};
  if (options.decodes) {
    handlers.on_picture = [this, every = options.keep_every](client::Picture picture) {
      const bool keep = every > 0 && picture.frame.sequence() % every == 0;
      Record(std::move(picture), keep);
    };
  } else {
    handlers.on_response = [this](const v1::WatchResponse& response) {
      if (!response.frame().complete()) return;
      client::Picture picture{.arrived = Clock::now()};
      picture.frame.set_sequence(response.frame().sequence());
      picture.frame.set_step(response.frame().step());
      Record(std::move(picture), false);
    };
  }
  return handlers;
}

void Viewer::Record(client::Picture picture, bool keep) {
  const Clock::time_point now = Clock::now();
  stream_.Acknowledge(picture);
  if (!keep) picture.pixels = std::vector<std::uint32_t>();
  const std::scoped_lock lock(mutex_);
  sightings_.push_back({now, std::move(picture)});
  changed_.notify_all();
}

Sighting Viewer::Await(Clock::time_point after,
                       const std::function<bool(const v1::Frame&)>& wanted) {
  std::unique_lock lock(mutex_);
  auto found = sightings_.end();
  const bool came = changed_.wait_for(lock, kPatience, [&] {
    found = std::ranges::find_if(sightings_, [&](const Sighting& sighting) {
      return sighting.time > after && (!wanted || wanted(sighting.picture.frame));
    });
    return found != sightings_.end();
  });
  if (!came) throw std::runtime_error(ending_.empty() ? "no frame came" : ending_);
  return *found;
}

std::vector<Sighting> Viewer::Since(Clock::time_point start) const {
  const std::scoped_lock lock(mutex_);
  return {std::ranges::lower_bound(sightings_, start, {}, &Sighting::time), sightings_.end()};
}

}  // namespace throng::bench
