#include "server/stream/frame_encoder.h"

#include <functional>
#include <mutex>
#include <utility>

#include "server/base/counters.h"
#include "server/codecs/planes.h"
#include "server/codecs/webp.h"

namespace throng::stream {
namespace {

std::shared_ptr<Encoding> Blank(const engine::Picture& picture, double scale) {
  auto encoding = std::make_shared<Encoding>();
  encoding->width = ScaledSide(picture.view.width(), scale);
  encoding->height = ScaledSide(picture.view.height(), scale);
  return encoding;
}

// Runs work(0) to work(parts - 1) side by side.
void Start(Workers& pool, engine::GpuThread& thread, const std::shared_ptr<Encoding>& encoding,
           std::size_t parts, const std::function<void(std::size_t)>& work) {
  const auto left = std::make_shared<std::size_t>(parts);
  const Clock::time_point start = Clock::now();
  for (std::size_t part = 0; part < parts; ++part) {
    pool.Post([=, &thread] {
      std::exception_ptr failure;
      try {
        work(part);
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      thread.Post([encoding, left, failure, time = Clock::now() - start] {
        if (failure) encoding->failure = failure;
        encoding->time = time;
        if (--*left == 0) encoding->done.Reach();
      });
    });
  }
}

}  // namespace

std::size_t Encoding::bytes() const {
  std::size_t sum = h264.bytes.size();
  for (const v1::Strip& strip : strips) sum += strip.webp().size();
  return sum;
}

std::shared_ptr<Encoding> FrameEncoder::Webp(const engine::Picture& picture,
                                             const v1::StreamSettings& settings) const {
  // Whichever strip comes first shrinks the picture for all.
  struct Source {
    Planes planes;
    std::mutex mutex;
    bool shrunk = false;
  };
  const auto source = std::make_shared<Source>();
  source->planes = PlanesOf(picture);
  auto encoding = Blank(picture, settings.scale());
  encoding->strips = PlanStrips(encoding->width, encoding->height, pool_.size());
  Start(pool_, thread_, encoding, encoding->strips.size(), [=](std::size_t strip) {
    if (const std::scoped_lock lock(source->mutex); !source->shrunk) {
      source->planes = Shrunk(source->planes, settings.scale());
      source->shrunk = true;
    }
    EncodeStrip(source->planes, settings.quality(), encoding->strips[strip]);
  });
  ++counters.frames_encoded;
  return encoding;
}

std::shared_ptr<Encoding> FrameEncoder::H264(const engine::Picture& picture,
                                             const v1::StreamSettings& settings,
                                             std::shared_ptr<H264Encoder> encoder) const {
  auto encoding = Blank(picture, settings.scale());
  Start(
      pool_, thread_, encoding, 1,
      [encoding, settings, encoder = std::move(encoder), planes = PlanesOf(picture)](std::size_t) {
        encoding->h264 = encoder->Encode(Shrunk(planes, settings.scale()), settings.quality());
      });
  ++counters.frames_encoded;
  return encoding;
}

std::shared_ptr<Encoding> FrameEncoder::Lossless(const engine::Picture& picture,
                                                 v1::Strip strip) const {
  if (strip.top() == 0) ++counters.frames_encoded;
  auto encoding = Blank(picture, 1);
  encoding->strips = {std::move(strip)};
  Start(pool_, thread_, encoding, 1,
        [=](std::size_t) { EncodeLosslessStrip(picture, encoding->strips.front()); });
  return encoding;
}

}  // namespace throng::stream
