// Plain multi-threaded CPU versions of two benchmark workloads: the fixed baseline that Throng's
// speed on a machine without a GPU is stated against. Prints the mean milliseconds per step.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr float kTau = 6.2831853f;

template <typename Step>
double MillisecondsPerStep(int steps, Step step) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < steps; ++i) step(i);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  return took.count() / steps;
}

std::uint32_t Hash(std::uint32_t v) {
  const std::uint32_t s = v * 747796405u + 2891336453u;
  const std::uint32_t w = ((s >> ((s >> 28) + 4)) ^ s) * 277803737u;
  return (w >> 22) ^ w;
}

// 262,144 agents of three species on a wrapping 1024 x 1024 trail map with a 3 x 3 blur.
double Physarum(int steps) {
  constexpr int kSide = 1024, kAgents = 262144, kRow = 3 * kSide;
  struct Agent {
    float x, y, heading;
    int species;
  };
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit;
  std::vector<Agent> agents(kAgents);
  for (int i = 0; i < kAgents; ++i)
    agents[i] = {unit(random) * kSide, unit(random) * kSide, unit(random) * kTau, i % 3};
  std::vector<float> trail(kRow * kSide), across(trail.size());
  const auto texel = [](float x, float y) {
    return (int(y + kSide) % kSide) * kRow + 3 * (int(x + kSide) % kSide);
  };

  return MillisecondsPerStep(steps, [&](int step) {
#pragma omp parallel for
    for (int i = 0; i < kAgents; ++i) {
      Agent& a = agents[i];
      const auto sense = [&](float angle) {
        const float* c = &trail[texel(a.x + 18 * std::cos(angle), a.y + 18 * std::sin(angle))];
        return 1.6f * c[a.species] - 0.6f * (c[0] + c[1] + c[2]);
      };
      const float ahead = sense(a.heading), left = sense(a.heading + 0.5f),
                  right = sense(a.heading - 0.5f);
      const float turn = 0.7f * float(Hash(i ^ Hash(step)) >> 8) / (1 << 24);
      if (ahead < left || ahead < right) a.heading += left > right ? turn : -turn;
      a.x = std::fmod(a.x + 1.5f * std::cos(a.heading) + kSide, kSide);
      a.y = std::fmod(a.y + 1.5f * std::sin(a.heading) + kSide, kSide);
    }
#pragma omp parallel for
    for (int y = 0; y < kSide; ++y) {
      const float* in = &trail[y * kRow];
      for (int x = 0; x < kRow; ++x)
        across[y * kRow + x] =
            in[x < 3 ? x + kRow - 3 : x - 3] + in[x] + in[x + 3 < kRow ? x + 3 : x + 3 - kRow];
    }
#pragma omp parallel for
    for (int y = 0; y < kSide; ++y) {
      const int row = y * kRow, up = (y + kSide - 1) % kSide * kRow, down = (y + 1) % kSide * kRow;
      for (int x = 0; x < kRow; ++x) {
        const float blurred = (across[up + x] + across[row + x] + across[down + x]) / 9;
        trail[row + x] = std::max((0.65f * trail[row + x] + 0.35f * blurred) * 0.95f - 0.001f, 0.f);
      }
    }
    for (const Agent& a : agents) trail[texel(a.x, a.y) + a.species] += 0.1f;
  });
}

// 80,000 birds on a wrapping 400 x 400 world with vision 5, found through a sorted grid.
double Flockers(int steps) {
  constexpr int kBirds = 80000, kCells = 80;
  constexpr float kSide = 400, kVision = 5;
  struct Bird {
    float x, y, vx, vy;
  };
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit;
  std::vector<Bird> birds(kBirds), sorted(kBirds);
  for (Bird& b : birds) {
    const float heading = unit(random) * kTau;
    b = {unit(random) * kSide, unit(random) * kSide, std::cos(heading), std::sin(heading)};
  }
  const auto bin = [](float v) { return std::min(int(v / kVision), kCells - 1); };
  const auto shortest = [](float d) {
    return d > kSide / 2 ? d - kSide : d < -kSide / 2 ? d + kSide : d;
  };

  return MillisecondsPerStep(steps, [&](int) {
    std::vector<int> first(kCells * kCells + 1);
    for (const Bird& b : birds) ++first[bin(b.y) * kCells + bin(b.x) + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<int> next = first;
    for (const Bird& b : birds) sorted[next[bin(b.y) * kCells + bin(b.x)]++] = b;
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < kBirds; ++i) {
      const Bird me = sorted[i];
      float ax = 0, ay = 0;
      int seen = 0;
      for (int near = 0; near < 9; ++near) {
        const int cell = (bin(me.y) + near / 3 + kCells - 1) % kCells * kCells +
                         (bin(me.x) + near % 3 + kCells - 1) % kCells;
        for (int j = first[cell]; j < first[cell + 1]; ++j) {
          const float dx = shortest(sorted[j].x - me.x), dy = shortest(sorted[j].y - me.y);
          const float squared = dx * dx + dy * dy;
          if (j == i || squared >= kVision * kVision) continue;
          const float pull = squared < 1 ? 0.03f - 0.015f : 0.03f;
          ax += pull * dx + 0.05f * sorted[j].vx;
          ay += pull * dy + 0.05f * sorted[j].vy;
          ++seen;
        }
      }
      const float vx = me.vx + ax / std::max(seen, 1), vy = me.vy + ay / std::max(seen, 1);
      const float speed = std::hypot(vx, vy);
      birds[i] = {std::fmod(me.x + vx / speed + kSide, kSide),
                  std::fmod(me.y + vy / speed + kSide, kSide), vx / speed, vy / speed};
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string workload = argc == 2 ? argv[1] : "";
  if (workload != "physarum" && workload != "flockers") {
    std::fputs("usage: yardstick physarum|flockers\n", stderr);
    return 2;
  }
  std::printf("%.2f\n", workload == "physarum" ? Physarum(100) : Flockers(100));
}
