#include "client/lib/stream/frame_decoder.h"

#include <fmt/format.h>
#include <webp/decode.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <future>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <utility>

#include "client/lib/stream/h264_decoder.h"

namespace throng::client {
namespace {

constexpr uint32_t kMaxSide = 8192;
constexpr auto kDecodeWords =
    std::endian::native == std::endian::little ? WebPDecodeBGRAInto : WebPDecodeARGBInto;

[[noreturn]] void Refuse(const v1::Frame& frame, std::string_view fault) {
  throw std::runtime_error(fmt::format("frame {} {}", frame.sequence(), fault));
}

void Require(bool condition, const v1::Frame& frame, std::string_view fault) {
  if (!condition) Refuse(frame, fault);
}

void DecodeStrip(const v1::Strip& strip, Picture& picture) {
  const v1::Frame& frame = picture.frame;
  const auto* file = reinterpret_cast<const uint8_t*>(strip.webp().data());
  int width = 0;
  int height = 0;
  Require(WebPGetInfo(file, strip.webp().size(), &width, &height) != 0, frame,
          "has a strip that is not WebP");
  Require(std::cmp_equal(width, picture.width) &&
              std::cmp_less_equal(uint64_t{strip.margin()} + strip.rows(), height),
          frame, "has a strip of the wrong size");

  // The margin is decoded too: libwebp's own cropping would interpolate colour as if the picture
  // ended there, and the seams would show.
  const size_t row = picture.width;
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

FrameDecoder::FrameDecoder() = default;
FrameDecoder::~FrameDecoder() = default;

std::optional<Picture> FrameDecoder::Add(const v1::Frame& message) {
  const auto start = std::chrono::steady_clock::now();
  if (picture_.pixels.empty() || message.sequence() != picture_.frame.sequence()) Begin(message);
  if (message.h264().empty()) {
    AddStrips(message);
  } else {
    AddH264(message);
  }
  picture_.decode_time += std::chrono::steady_clock::now() - start;

  if (!message.complete()) return std::nullopt;
  Require(rows_supplied_ == picture_.height, message, "lacks some rows");
  return std::exchange(picture_, {});
}

void FrameDecoder::Begin(const v1::Frame& message) {
  const uint32_t width = message.coded_width() == 0 ? message.width() : message.coded_width();
  const uint32_t height = message.coded_height() == 0 ? message.height() : message.coded_height();
  Require(std::min(width, height) >= 1 && std::max(width, height) <= kMaxSide, message,
          "has an impossible size");
  picture_ = {.frame = message,
              .width = width,
              .height = height,
              .pixels = std::vector<uint32_t>(size_t{width} * height)};
  picture_.frame.clear_strips();
  picture_.frame.clear_h264();
  rows_supplied_ = 0;
  access_unit_.clear();
}

void FrameDecoder::AddStrips(const v1::Frame& message) {
  // Strips that follow one another cannot overlap, so threads can write them without a lock.
  for (const v1::Strip& strip : message.strips()) {
    Require(strip.top() == rows_supplied_ && strip.rows() <= picture_.height - strip.top(), message,
            "has a strip out of place");
    rows_supplied_ += strip.rows();
    picture_.encoded_bytes += strip.webp().size();
  }
  DecodeStrips(message, picture_);
}

void FrameDecoder::AddH264(const v1::Frame& message) {
  access_unit_ += message.h264();
  if (!message.complete()) return;
  if (!h264_) h264_ = std::make_unique<H264Decoder>();
  std::optional<YuvPlanes> planes = h264_->Decode(access_unit_);
  if (!planes) Refuse(message, "has damaged H.264");
  Require(planes->width >= picture_.width && planes->height >= picture_.height, message,
          "has H.264 of the wrong size");
  planes->width = picture_.width;
  planes->height = picture_.height;
  ConvertToRgb(*planes, picture_.pixels.data());
  rows_supplied_ = picture_.height;
  picture_.encoded_bytes = access_unit_.size();
}

}  // namespace throng::client
