// The server's encoders against the client's decoder.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "client/lib/stream/frame_decoder.h"
#include "client/lib/stream/yuv.h"
#include "server/codecs/h264_encoder.h"
#include "server/codecs/webp.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Shader = std::function<int(int x, int y, int plane)>;

// For U and V, x and y count samples.
stream::Planes Painted(std::uint32_t width, std::uint32_t height, const Shader& shader) {
  const int columns = static_cast<int>(width + 1) / 2;
  const int rows = static_cast<int>(height + 1) / 2;
  const auto bytes = std::make_shared<Bytes>();
  for (int plane = 0; plane < 3; ++plane) {
    const int density = plane == 0 ? 2 : 1;
    for (int y = 0; y < density * rows; ++y) {
      for (int x = 0; x < density * columns; ++x) bytes->push_back(shader(x, y, plane));
    }
  }
  std::uint8_t* const y = bytes->data();
  const std::size_t samples = bytes->size() / 6;
  return {width, height, 2U * columns, y, y + 4 * samples, y + 5 * samples, bytes};
}

v1::Frame Blank(const stream::Planes& planes) {
  v1::Frame frame;
  frame.set_width(planes.width);
  frame.set_height(planes.height);
  frame.set_complete(true);
  return frame;
}

std::vector<std::uint32_t> ThroughWebp(const stream::Planes& planes, std::uint32_t quality) {
  v1::Frame frame = Blank(planes);
  for (v1::Strip& strip : stream::PlanStrips(planes.width, planes.height, 1)) {
    stream::EncodeStrip(planes, quality, strip);
    *frame.add_strips() = strip;
  }
  return client::FrameDecoder().Add(frame).value_or(client::Picture()).pixels;
}

// Both ends of one stream.
struct H264Stream {
  std::vector<std::uint32_t> Through(const stream::Planes& planes, std::uint32_t quality) {
    unit = encoder.Encode(planes, quality);
    v1::Frame frame = Blank(planes);
    frame.set_h264(unit.bytes);
    return decoder.Add(frame).value_or(client::Picture()).pixels;
  }

  stream::H264Encoder encoder;
  stream::H264Encoder::AccessUnit unit;
  client::FrameDecoder decoder;
};

int Channel(std::uint32_t pixel, int channel) {
  return static_cast<int>(pixel >> (16 - 8 * channel) & 255);
}

// The root mean square over all channels.
double Difference(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
  EXPECT_EQ(a.size(), b.size());
  double sum = 0;
  for (std::size_t i = 0; i < 3 * a.size(); ++i) {
    const int channel = static_cast<int>(i % 3);
    sum += std::pow(Channel(a[i / 3], channel) - Channel(b.at(i / 3), channel), 2);
  }
  return std::sqrt(sum / 3 / static_cast<double>(a.size()));
}

std::vector<std::uint32_t> Converted(const stream::Planes& planes) {
  std::vector<std::uint32_t> pixels(std::size_t{planes.width} * planes.height);
  client::ConvertToRgb(
      {planes.y, planes.u, planes.v, planes.stride, planes.stride / 2, planes.width, planes.height},
      pixels.data());
  return pixels;
}

Shader Waves(int time) {
  return [time](int x, int y, int plane) {
    return static_cast<int>(128 + 40 * std::sin(0.5 * (x + time) + plane) * std::cos(0.3 * y) +
                            20 * std::sin(0.011 * x * y));
  };
}

TEST(Colours, AreThoseOfBt601) {
  for (int y = 0; y < 256; y += 15) {
    for (int u = 0; u < 256; u += 15) {
      for (int v = 0; v < 256; v += 15) {
        const std::uint32_t pixel = Converted(
            Painted(1, 1, [&](int, int, int plane) { return std::array{y, u, v}[plane]; }))[0];
        const double luma = 1.164384 * (y - 16);
        const std::array expected = {luma + 1.596027 * (v - 128),
                                     luma - 0.391762 * (u - 128) - 0.812968 * (v - 128),
                                     luma + 2.017232 * (u - 128)};
        for (int i = 0; i < 3; ++i) {
          ASSERT_NEAR(Channel(pixel, i), std::clamp(expected[i], 0.0, 255.0), 0.6);
        }
      }
    }
  }
}

// Colour changes quickly here, so any other way of interpolating it would be out by 5 or more.
TEST(Colours, MatchBetweenTheCodecsAtOddSizes) {
  const stream::Planes planes = Painted(131, 77, Waves(0));
  EXPECT_LT(Difference(H264Stream().Through(planes, 100), ThroughWebp(planes, 100)), 2);
}

TEST(H264, ChangesQualityWithoutAKeyFrameAndSizeWithOne) {
  H264Stream link;
  std::vector<double> errors;
  std::vector<bool> keys;
  int time = 0;
  for (const auto& [width, quality] :
       {std::pair(160, 1), {160, 40}, {160, 95}, {96, 80}, {96, 5}}) {
    const stream::Planes planes = Painted(width, 90, Waves(++time));
    errors.push_back(Difference(link.Through(planes, quality), Converted(planes)));
    keys.push_back(link.unit.key);
  }
  EXPECT_THAT(keys, testing::ElementsAre(true, false, false, true, false));
  EXPECT_GT(errors[0], 1.5 * errors[1]);
  EXPECT_GT(errors[1], 1.5 * errors[2]);
}

TEST(H264, TakesNoiseAtFullQuality) {
  std::mt19937 random(1);
  for (const auto& [width, height] : {std::pair(16, 16), {320, 180}, {642, 362}}) {
    H264Stream link;
    for (int frame = 0; frame < 2; ++frame) {
      const stream::Planes planes =
          Painted(width, height, [&](int, int, int) { return random() % 2 == 0 ? 16 : 235; });
      EXPECT_LT(Difference(link.Through(planes, 100), Converted(planes)), 12) << width;
    }
  }
}

TEST(H264, IsRefusedWhenDamagedOrOutOfTurn) {
  H264Stream link;
  const stream::Planes planes = Painted(64, 48, Waves(0));
  link.Through(planes, 80);
  v1::Frame key = Blank(planes);
  key.set_h264(link.unit.bytes);
  const auto expect_refusal = [](const v1::Frame& frame, const char* reason) {
    EXPECT_THAT([&] { client::FrameDecoder().Add(frame); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(reason)));
  };
  v1::Frame bad = key;
  bad.set_coded_width(200);
  expect_refusal(bad, "wrong size");
  bad = key;
  bad.mutable_h264()->resize(key.h264().size() / 2);
  expect_refusal(bad, "damaged");
  bad.set_h264(link.encoder.Encode(Painted(64, 48, Waves(1)), 80).bytes);
  expect_refusal(bad, "damaged");
}

TEST(Shrinking, AveragesOverAreas) {
  // Stripes one pixel wide, on a ramp.
  const auto shader = [](int x, int y, int) { return 40 * (x % 2) + 2 * y; };
  const stream::Planes half = stream::Shrunk(Painted(64, 48, shader), 0.5);
  ASSERT_EQ(std::pair(half.width, half.height), std::pair(32U, 24U));
  for (int y = 0; y < 24; ++y) {
    EXPECT_NEAR(half.y[y * half.stride + y], 20 + 4 * y + 1, 1);
    const int chroma_row = y / 2;
    const int chroma = half.v[chroma_row * half.stride / 2 + 3];
    EXPECT_NEAR(chroma, 20 + 4 * chroma_row + 1, 1);
  }
}

}  // namespace
}  // namespace throng::test
