#include "server/runtime/playback.h"

#include <algorithm>

#include "server/base/error.h"

namespace throng::engine {
namespace {

constexpr double kSlowest = 0.001;
constexpr double kFastest = 1e6;
// A device that falls further behind than this does not race to catch up.
constexpr auto kLongestDebt = std::chrono::milliseconds(100);

}  // namespace

void Playback::Play(double rate, Clock::time_point now) {
  if (rate != 0 && !(rate >= kSlowest && rate <= kFastest)) {
    throw Invalid("rate must be 0 for flat out, or from {} to {} steps a second, not {}", kSlowest,
                  kFastest, rate);
  }
  rate_ = rate;
  playing_ = true;
  next_ = now;
}

std::uint64_t Playback::Take(Clock::time_point now, std::uint64_t most) {
  if (!playing_ || now < next_) return 0;
  if (rate_ == 0) return most;
  next_ = std::max(next_, now - kLongestDebt);
  const auto due =
      std::min(most, 1 + static_cast<std::uint64_t>(Seconds(now - next_).count() * rate_));
  next_ = After(next_, Seconds(static_cast<double>(due) / rate_));
  return due;
}

}  // namespace throng::engine
