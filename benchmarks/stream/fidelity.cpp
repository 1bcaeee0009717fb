#include "benchmarks/stream/fidelity.h"

#include <algorithm>
#include <cmath>

namespace throng::bench {
namespace {

float Luma(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
  return static_cast<float>(0.299 * red + 0.587 * green + 0.114 * blue);
}

// The two coded pixels round the middle of a pixel of the view, and the weight of the second.
struct Taps {
  Taps(std::size_t index, std::uint32_t coded, std::uint32_t shown) {
    const double at = std::max(0.0, (static_cast<double>(index) + 0.5) * coded / shown - 0.5);
    first = static_cast<std::size_t>(at);
    second = std::min<std::size_t>(first + 1, coded - 1);
    weight = at - std::floor(at);
  }

  std::size_t first;
  std::size_t second;
  double weight;
};

}  // namespace

std::vector<float> TrueLuma(const Rig& rig, const std::string& simulation, const v1::View& view) {
  auto request = client::Named<v1::RenderImageRequest>(simulation);
  *request.mutable_view() = view;
  request.set_format(v1::IMAGE_FORMAT_RGBA);
  client::ResponseStream pieces(rig.remote(), &client::Stub::RenderImage, request);
  std::string rgba;
  while (const auto piece = pieces.Next()) rgba += piece->data();
  std::vector<float> luma(rgba.size() / 4);
  for (std::size_t i = 0; i < luma.size(); ++i) {
    luma[i] = Luma(rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]);
  }
  return luma;
}

double LumaError(const client::Picture& picture, const std::vector<float>& truth) {
  std::vector<float> luma(picture.pixels.size());
  std::ranges::transform(picture.pixels, luma.begin(),
                         [](std::uint32_t pixel) { return Luma(pixel >> 16, pixel >> 8, pixel); });
  const std::uint32_t width = picture.frame.width();
  std::vector<Taps> columns;
  columns.reserve(width);
  for (std::size_t x = 0; x < width; ++x) columns.emplace_back(x, picture.width, width);

  double sum = 0;
  for (std::size_t y = 0; y < picture.frame.height(); ++y) {
    const Taps rows(y, picture.height, picture.frame.height());
    const float* const upper = &luma[rows.first * picture.width];
    const float* const lower = &luma[rows.second * picture.width];
    for (std::size_t x = 0; x < width; ++x) {
      const auto [left, right, weight] = columns[x];
      const double above = upper[left] + weight * (upper[right] - upper[left]);
      const double below = lower[left] + weight * (lower[right] - lower[left]);
      const double error = above + rows.weight * (below - above) - truth[y * width + x];
      sum += error * error;
    }
  }
  return sum / static_cast<double>(truth.size());
}

double Decibels(double mean_squared_error) {
  return 10 * std::log10(255 * 255 / mean_squared_error);
}

}  // namespace throng::bench
