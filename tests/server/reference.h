#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

#include "tests/server/harness.h"

// Plain CPU versions of what the kernels share, written from the papers and the manual.
namespace throng::test {

inline constexpr double kTau = 2 * std::numbers::pi;

// A point or vector in the plane.
using Vec = std::complex<double>;

inline Vec Unit(Vec v) { return std::abs(v) > 0 ? v / std::abs(v) : v; }
inline Vec Limit(Vec v, double most) { return std::abs(v) > most ? most * Unit(v) : v; }

inline Vec PositionOf(const Table& agents, std::size_t i) {
  return {agents.at("x")[i], agents.at("y")[i]};
}
inline Vec VelocityOf(const Table& agents, std::size_t i) {
  return {agents.at("vx")[i], agents.at("vy")[i]};
}

// The short way round a wrapping world.
inline Vec Offset(Vec from, Vec to, Vec world) {
  return {std::remainder((to - from).real(), world.real()),
          std::remainder((to - from).imag(), world.imag())};
}

// The four numbers that the first pass of a step draws for an agent. The default is its first draw.
inline std::array<double, 4> Draw(std::uint64_t seed, std::uint64_t step, double id,
                                  std::uint32_t draw = 0x80000000) {
  const auto split_mix = [](std::uint64_t z) {
    z += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  };
  const std::uint64_t key = split_mix(split_mix(split_mix(seed) ^ step) ^ (std::uint64_t{1} << 48));
  std::array v = {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32),
                  static_cast<std::uint32_t>(id), draw};
  const auto shuffle = [&] {
    v[0] += v[1] * v[3];
    v[1] += v[2] * v[0];
    v[2] += v[0] * v[1];
    v[3] += v[1] * v[2];
  };
  for (auto& word : v) word = word * 1664525 + 1013904223;
  shuffle();
  for (auto& word : v) word ^= word >> 16;
  shuffle();
  const auto unit = [&](int i) { return std::ldexp(v[i] >> 8, -24); };
  return {unit(0), unit(1), unit(2), unit(3)};
}

}  // namespace throng::test
