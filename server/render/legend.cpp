#include "server/render/legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

namespace throng::engine {
namespace {

std::uint32_t ToSortable(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return bits ^ (bits >> 31 == 1 ? ~0U : 1U << 31);
}

double FromSortable(std::uint32_t key) {
  return std::bit_cast<float>(key ^ (key >> 31 == 1 ? 1U << 31 : ~0U));
}

// `along` counts the ramp's stops from 0.
std::uint32_t RampAt(const Palette& palette, double along) {
  const auto stop = std::min(static_cast<std::uint32_t>(along), palette.ramp_stops - 2);
  std::uint32_t colour = 0;
  for (const int shift : {0, 8, 16}) {
    const double level = std::lerp(palette.ramp[stop] >> shift & 255,
                                   palette.ramp[stop + 1] >> shift & 255, along - stop);
    colour |= static_cast<std::uint32_t>(std::lround(level)) << shift;
  }
  return colour;
}

std::vector<std::uint32_t> ColoursBetween(double least, double most, const Palette& palette) {
  const std::size_t categories = palette.categories.size();
  const auto count = static_cast<double>(categories);
  std::vector<std::uint32_t> colours;
  if (palette.categorical == 0 || most - least >= count) {
    const std::uint32_t spans = palette.ramp_stops - 1;
    if (std::abs(most - least) <= palette.least_span * std::abs(most))
      return {RampAt(palette, spans / 2.0)};
    // More colours than there are categories, which tells clients to blend them.
    const auto parts = static_cast<std::uint32_t>(std::ceil(count / spans));
    for (std::uint32_t i = 0; i <= spans * parts; ++i) {
      colours.push_back(RampAt(palette, static_cast<double>(i) / parts));
    }
    return colours;
  }
  const auto first = static_cast<std::size_t>(least - count * std::floor(least / count));
  for (std::size_t i = 0; i <= static_cast<std::size_t>(most - least); ++i) {
    colours.push_back(palette.categories[(first + i) % categories]);
  }
  return colours;
}

}  // namespace

ValueRange ValueRange::Between(float least, float most) {
  return {.most = ToSortable(most), .least = ~ToSortable(least)};
}

std::optional<v1::ColourScale> Legend::Scale() const {
  if (column.empty()) return std::nullopt;
  v1::ColourScale scale;
  scale.set_column(column);
  scale.set_least(std::numeric_limits<double>::quiet_NaN());
  scale.set_most(scale.least());
  std::vector<std::uint32_t> colours = {palette.no_value};
  if (const ValueRange keys = range.contents<ValueRange>()[0]; keys.most != 0) {
    scale.set_least(FromSortable(~keys.least));
    scale.set_most(FromSortable(keys.most));
    colours = ColoursBetween(scale.least(), scale.most(), palette);
  }
  for (const std::uint32_t colour : colours) scale.add_colours(fmt::format("#{:06x}", colour));
  return scale;
}

}  // namespace throng::engine
