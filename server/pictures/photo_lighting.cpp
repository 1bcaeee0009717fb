#include "server/pictures/photo_lighting.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

namespace throng::formats {
namespace {

using Colour = std::array<int, 3>;

// Ink is darker than 128, so paper this light is a third away from it.
constexpr int kLightEnough = 192;
constexpr int kDarkestLitPaper = 80;

// Squares, each small enough to be lit evenly and large enough to hold more than a line.
struct Tiles {
  explicit Tiles(const Bitmap& picture)
      : side(std::max<std::size_t>(8, std::max(picture.width, picture.height) / 64)),
        across((picture.width + side - 1) / side),
        count(across * ((picture.height + side - 1) / side)) {}

  std::vector<std::size_t> Beside(std::size_t tile) const {
    std::vector<std::size_t> others;
    if (tile % across > 0) others.push_back(tile - 1);
    if (tile % across < across - 1) others.push_back(tile + 1);
    if (tile >= across) others.push_back(tile - across);
    if (tile + across < count) others.push_back(tile + across);
    return others;
  }

  void ForEachPixel(Bitmap& picture, std::size_t tile, std::size_t stride,
                    const auto& visit) const {
    const std::size_t left = tile % across * side;
    const std::size_t top = tile / across * side;
    for (std::size_t y = top; y < std::min<std::size_t>(top + side, picture.height); y += stride) {
      for (std::size_t x = left; x < std::min<std::size_t>(left + side, picture.width);
           x += stride) {
        visit(&picture.values[4 * (y * picture.width + x)]);
      }
    }
  }

  std::size_t side;
  std::size_t across;
  std::size_t count;
};

int Weakest(const Colour& colour) { return std::ranges::min(colour); }

// The colour that a tenth of them are lighter than: that of the ground, but not of a glint.
Colour GroundAmong(std::vector<Colour> colours) {
  const auto ground = colours.begin() + std::ssize(colours) * 9 / 10;
  std::ranges::nth_element(colours, ground, {}, Weakest);
  return *ground;
}

// Whether no channel is much darker than the paper's.
bool CouldBe(const Colour& colour, const Colour& paper) {
  return std::ranges::equal(colour, paper, [](int own, int its) { return 4 * own >= 3 * its; });
}

// Light fades gradually, and ink has an edge. So the paper is what can be reached from its best lit
// part without a sudden darkening. Other tiles are filled shapes, and get the nearest paper.
std::vector<std::optional<Colour>> PaperOf(const Tiles& tiles, const std::vector<Colour>& grounds,
                                           const Colour& lit) {
  std::vector<std::optional<Colour>> paper(tiles.count);
  std::vector<std::size_t> reached;
  const auto reach = [&](std::size_t tile, const Colour& colour) {
    paper[tile] = colour;
    reached.push_back(tile);
  };
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    if (CouldBe(grounds[tile], lit)) reach(tile, grounds[tile]);
  }
  for (const bool filling : {false, true}) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const Colour here = *paper[reached[i]];
      for (const std::size_t tile : tiles.Beside(reached[i])) {
        if (paper[tile]) continue;
        if (CouldBe(grounds[tile], here) && 3 * Weakest(grounds[tile]) >= Weakest(lit)) {
          reach(tile, grounds[tile]);
        } else if (filling) {
          reach(tile, here);
        }
      }
    }
  }
  return paper;
}

}  // namespace

void LightenPaper(Bitmap& photograph) {
  const Tiles tiles(photograph);
  std::vector<Colour> grounds(tiles.count);
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    std::vector<Colour> colours;
    tiles.ForEachPixel(photograph, tile, 1 + tiles.side / 16, [&](const std::uint8_t* pixel) {
      colours.push_back({pixel[0], pixel[1], pixel[2]});
    });
    grounds[tile] = GroundAmong(std::move(colours));
  }
  const Colour lit = GroundAmong(grounds);
  if (Weakest(lit) < kDarkestLitPaper || 2 * Weakest(lit) < std::ranges::max(lit)) return;

  const std::vector<std::optional<Colour>> papers = PaperOf(tiles, grounds, lit);
  for (std::size_t tile = 0; tile < tiles.count; ++tile) {
    // A shadow may begin inside the tile.
    Colour paper = *papers[tile];
    for (const std::size_t other : tiles.Beside(tile)) {
      paper = std::ranges::min(paper, *papers[other], {}, Weakest);
    }
    if (Weakest(paper) >= kLightEnough) continue;
    tiles.ForEachPixel(photograph, tile, 1, [&](std::uint8_t* pixel) {
      for (std::size_t i = 0; i < 3; ++i) {
        const int lighter = pixel[i] * kLightEnough / std::min(paper[i], kLightEnough);
        pixel[i] = static_cast<std::uint8_t>(std::min(lighter, 255));
      }
    });
  }
}

}  // namespace throng::formats
