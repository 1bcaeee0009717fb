#include "client/lib/frame_decoder.h"

#include <fmt/core.h>
#include <webp/decode.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <future>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <utility>

namespace throng::client {
namespace {

constexpr uint32_t kMaxSide = 8192;
constexpr auto kDecodeWords =
    std::endian::native == std::endian::little ? WebPDecodeBGRAInto : WebPDecodeARGBInto;

void Require(bool condition, const v1::Frame& frame, std::string_view fault) {
  if (!condition) throw std::runtime_error(fmt::format("frame {} {}", frame.sequence(), fault));
}

void DecodeStrip(const v1::Strip& strip, Picture& picture) {
  const v1::Frame& frame = picture.frame;
  const auto* file = reinterpret_cast<const uint8_t*>(strip.webp().data());
  int width = 0;
  int height = 0;
  Require(WebPGetInfo(file, strip.webp().size(), &width, &height) != 0, frame,
          "has a strip that is not WebP");
  Require(std::cmp_equal(width, frame.width()) &&
              std::cmp_less_equal(uint64_t{strip.margin()} + strip.rows(), height),
          frame, "has a strip of the wrong size");

  // The margin is decoded too: libwebp's own cropping would interpolate colour as if the picture
  // ended there, and the seams would show.
  const size_t row = frame.width();
  std::vector<uint32_t> pixels(row * height);
  Require(kDecodeWords(file, strip.webp().size(), reinterpret_cast<uint8_t*>(pixels.data()),
                       pixels.size() * sizeof(uint32_t), row * sizeof(uint32_t)) != nullptr,
          frame, "has a damaged strip");
  std::copy_n(pixels.data() + strip.margin() * row, strip.rows() * row,
              picture.pixels.data() + strip.top() * row);
}

void DecodeStrips(const v1::Frame& message, Picture& picture) {
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int index = next++; index < message.strips_size(); index = next++) {
      DecodeStrip(message.strips(index), picture);
    }
  };
  const int threads = std::min<int>(message.strips_size(), std::thread::hardware_concurrency());
  std::vector<std::future<void>> others;
  for (int thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace

std::optional<Picture> FrameDecoder::Add(const v1::Frame& message) {
  if (picture_.pixels.empty() || message.sequence() != picture_.frame.sequence()) Begin(message);

  // Strips that follow one another cannot overlap, so threads can write them without a lock.
  for (const v1::Strip& strip : message.strips()) {
    Require(strip.top() == rows_supplied_ && strip.rows() <= picture_.frame.height() - strip.top(),
            message, "has a strip out of place");
    rows_supplied_ += strip.rows();
    picture_.encoded_bytes += strip.webp().size();
  }
  DecodeStrips(message, picture_);

  if (!message.complete()) return std::nullopt;
  Require(rows_supplied_ == picture_.frame.height(), message, "lacks some rows");
  return std::exchange(picture_, {});
}

void FrameDecoder::Begin(const v1::Frame& message) {
  const auto [shorter, longer] = std::minmax({message.width(), message.height()});
  Require(shorter >= 1 && longer <= kMaxSide, message, "has an impossible size");
  picture_ = {.frame = message,
              .pixels = std::vector<uint32_t>(size_t{message.width()} * message.height())};
  picture_.frame.clear_strips();
  rows_supplied_ = 0;
}

}  // namespace throng::client
