// With L = (Y - 16) 255 / 219, and U and V less 128 and times 255 / 224:
//   R = L + 1.402 V,  G = L - 0.344136 U - 0.714136 V,  B = L + 1.772 U
// All of it is done in 16 bits, with 6 after the point, so that it vectorises well.

#include "client/lib/stream/yuv.h"

#include <algorithm>
#include <vector>

namespace throng::client {
namespace {

constexpr double kLumaGain = 255.0 / 219;
constexpr double kChromaGain = 255.0 / 224;

// Fills a row of colour at full width. Each pixel takes 3/4 from the nearer sample along each axis.
class ChromaRow {
 public:
  explicit ChromaRow(size_t samples) : blend_(samples + 2), values_(2 * samples) {}

  const uint8_t* Between(const uint8_t* nearer, const uint8_t* further) {
    const size_t samples = values_.size() / 2;
    uint16_t* const blend = blend_.data();
    uint8_t* const values = values_.data();
    for (size_t i = 0; i < samples; ++i) blend[i + 1] = 3 * nearer[i] + further[i];
    blend[0] = blend[1];
    blend[samples + 1] = blend[samples];
    for (size_t i = 0; i < samples; ++i) {
      values[2 * i] = static_cast<uint16_t>(3 * blend[i + 1] + blend[i] + 8) >> 4;
      values[2 * i + 1] = static_cast<uint16_t>(3 * blend[i + 1] + blend[i + 2] + 8) >> 4;
    }
    return values;
  }

 private:
  std::vector<uint16_t> blend_;
  std::vector<uint8_t> values_;
};

// gain * (value - zero), in 64ths.
constexpr int16_t Term(uint8_t value, int zero, double gain) {
  const auto factor = static_cast<uint16_t>(gain * (1 << 14));
  const auto high = static_cast<uint16_t>(value << 8);
  return static_cast<int16_t>((uint32_t{high} * factor >> 16) - (zero * factor >> 8));
}

// Halving first keeps the sum within 16 bits.
uint8_t Level(int16_t luma, int16_t chroma) {
  const auto sum = static_cast<int16_t>((luma >> 1) + (chroma >> 1) + 16);
  return static_cast<uint8_t>(std::clamp<int16_t>(static_cast<int16_t>(sum >> 5), 0, 255));
}

void ConvertRow(const uint8_t* y, const uint8_t* u, const uint8_t* v, size_t width,
                uint32_t* pixels) {
  for (size_t x = 0; x < width; ++x) {
    const int16_t luma = Term(y[x], 16, kLumaGain);
    const auto green = static_cast<int16_t>(-Term(u[x], 128, 0.344136 * kChromaGain) -
                                            Term(v[x], 128, 0.714136 * kChromaGain));
    pixels[x] = 0xff000000 | Level(luma, Term(v[x], 128, 1.402 * kChromaGain)) << 16 |
                Level(luma, green) << 8 | Level(luma, Term(u[x], 128, 1.772 * kChromaGain));
  }
}

}  // namespace

void ConvertToRgb(const YuvPlanes& planes, uint32_t* pixels) {
  ChromaRow u((planes.width + 1) / 2);
  ChromaRow v((planes.width + 1) / 2);
  const size_t last = planes.height - 1;
  for (size_t row = 0; row <= last; ++row) {
    const size_t neighbour = row % 2 == 0 ? std::max<size_t>(row, 1) - 1 : std::min(row + 1, last);
    const size_t nearer = row / 2 * planes.chroma_stride;
    const size_t further = neighbour / 2 * planes.chroma_stride;
    ConvertRow(planes.y + row * planes.luma_stride,
               u.Between(planes.u + nearer, planes.u + further),
               v.Between(planes.v + nearer, planes.v + further), planes.width,
               pixels + row * planes.width);
  }
}

}  // namespace throng::client
