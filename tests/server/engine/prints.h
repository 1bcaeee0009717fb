#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "server/render/exposure.h"
#include "tests/server/harness.h"

namespace throng::test {

// A finished picture, with four channels from 0 to 1.
struct Print {
  double at(int x, int y, int channel = 0) const { return values[4 * (y * width + x) + channel]; }
  // The amount of light, by IEC 61966-2-1.
  double light(int x, int y, int channel = 0) const {
    const double value = at(x, y, channel);
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  double MeanLight() const {
    double sum = 0;
    for (int i = 0; i < width * height; ++i) sum += light(i % width, i / width);
    return sum / width / height;
  }

  void Paste(const engine::Picture& picture, engine::PixelFormat format) {
    const engine::Tile& tile = picture.tile;
    for (std::size_t i = 0; i < std::size_t{4} * tile.width * tile.height; ++i) {
      const std::size_t row = tile.top + i / 4 / tile.width;
      values[4 * (row * width + tile.left + i / 4 % tile.width) + i % 4] =
          format == engine::PixelFormat::kRgba
              ? picture.pixels.contents<std::uint8_t>()[i] / 255.0
              : picture.pixels.contents<std::uint16_t>()[i] / 65535.0;
    }
  }

  int width = 0;
  int height = 0;
  std::vector<double> values = std::vector<double>(std::size_t{4} * width * height);
};

inline v1::View ViewOf(int width, int height, double zoom = 1, double roll = 0) {
  v1::View view;
  view.set_width(width);
  view.set_height(height);
  view.mutable_camera()->set_zoom(zoom);
  view.mutable_camera()->set_roll(roll);
  return view;
}

inline constexpr engine::Exposure::Options kDeep = {.format = engine::PixelFormat::kRgba16};

// The exposure that begins at the simulation's present step. Copies of it do the steps.
inline Print Expose(const Sim& sim, const v1::View& view,
                    const engine::Exposure::Options& options = kDeep) {
  const std::uint64_t steps = engine::Exposure(sim.simulation(), view, options).steps_back();
  const auto run_copy = [&](const auto& visit) {
    engine::Simulation copy = sim.simulation();
    sim.Run([&](gpu::CommandList& commands) {
      copy.Relocate(commands);
      for (std::uint64_t step = 0; step <= steps; ++step) {
        if (step > 0) copy.Step(commands);
        visit(copy, commands, step == steps);
      }
    });
    return copy;
  };
  engine::Exposure exposure(run_copy([](const auto&...) {}), view, options);
  Print print{static_cast<int>(view.width()), static_cast<int>(view.height())};
  for (const engine::Tile& tile : exposure.tiles()) {
    engine::Picture picture;
    exposure.Begin(tile);
    run_copy([&](const engine::Simulation& copy, gpu::CommandList& commands, bool last) {
      exposure.Gather(copy, commands);
      if (last) picture = exposure.Develop(copy, commands);
    });
    picture.fault.Raise();
    print.Paste(picture, options.format);
  }
  return print;
}

}  // namespace throng::test
