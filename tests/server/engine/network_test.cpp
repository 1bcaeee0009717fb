// The extractor, on drawn graphs whose lengths are known.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "server/network/extract.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using network::Point;
using Node = v1::NetworkNode;
using testing::ElementsAre;
using testing::HasSubstr;

class Sketch {
 public:
  explicit Sketch(int side = 100, double scale = 1, bool wraps = false)
      : terrain_{side, side, {side * scale, side * scale}, wraps, network::Mask(1UL * side * side)},
        food_(terrain_.size()),
        field_(terrain_.size()) {}

  // All places are in texels, and name a texel's middle.
  Sketch& Line(const std::vector<Point>& corners, double radius = 1.5) {
    return Paint(field_, corners, radius);
  }
  Sketch& Wall(const std::vector<Point>& corners, double radius = 0.5) {
    return Paint(terrain_.walls, corners, radius);
  }
  Sketch& Food(const std::vector<Point>& places) {
    for (const Point& place : places) Paint(food_, {place, place}, 2);
    return *this;
  }

  v1::Network Extract(double threshold = 0.5) const {
    return network::Extract(terrain_, food_, field_, threshold);
  }

 private:
  template <typename Texels>
  Sketch& Paint(Texels& texels, const std::vector<Point>& corners, double radius) {
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const auto [x, y] = corners[i - 1];
      const double dx = corners[i][0] - x;
      const double dy = corners[i][1] - y;
      for (std::size_t index = 0; index < texels.size(); ++index) {
        const network::Cell at = terrain_.CellAt(index);
        const double along =
            ((at.x - x) * dx + (at.y - y) * dy) / std::max(dx * dx + dy * dy, 1e-9);
        const double share = std::clamp(along, 0.0, 1.0);
        if (std::hypot(at.x - x - share * dx, at.y - y - share * dy) <= radius) texels[index] = 1;
      }
    }
    return *this;
  }

  network::Terrain terrain_;
  network::Mask food_;
  std::vector<float> field_;
};

std::vector<int> KindsOf(const v1::Network& network) {
  std::vector<int> kinds;
  for (const Node& node : network.nodes()) kinds.push_back(node.kind());
  return kinds;
}

TEST(Extractor, MeasuresALineAtAnyAngleAndWidth) {
  for (const double radius : {0.75, 1.5, 4.0}) {
    for (int rise = 0; rise <= 70; rise += 7) {
      const std::vector<Point> ends = {{12, 14}, {82, 14.0 + rise}};
      const auto measures = Sketch().Food(ends).Line(ends, radius).Extract().measures();
      SCOPED_TRACE(fmt::format("radius {}, rise {}", radius, rise));
      EXPECT_NEAR(measures.length(), std::hypot(70, rise), 0.7);
      EXPECT_NEAR(measures.tree_length(), std::hypot(70, rise), 1e-6);
      EXPECT_EQ(measures.loops(), 0);
      EXPECT_EQ(measures.stray_length(), 0);
      EXPECT_TRUE(measures.has_tolerance() && measures.tolerance() == 0);
    }
  }
}

TEST(Extractor, MeasuresACircleInWorldUnits) {
  std::vector<Point> circle;
  for (int i = 0; i <= 90; ++i) {
    circle.push_back({50 + 40 * std::cos(i * std::numbers::pi / 45),
                      50 + 40 * std::sin(i * std::numbers::pi / 45)});
  }
  const auto measures =
      Sketch(100, 2.5).Food({{10, 50}, {90, 50}}).Line(circle).Extract().measures();
  EXPECT_NEAR(measures.length(), 2.5 * 80 * std::numbers::pi, 6);
  EXPECT_NEAR(measures.path_ratio(), std::numbers::pi / 2, 0.02);
  EXPECT_EQ(measures.tolerance(), 1);
}

// The tree is three sides. Its six paths add up to 10 sides, and those round the ring to 8.
TEST(Extractor, RatesASquareAgainstItsTree) {
  const std::vector<Point> ring = {{20, 20}, {80, 20}, {80, 80}, {20, 80}, {20, 20}};
  const v1::Network network = Sketch().Food(ring).Line(ring).Extract();
  EXPECT_EQ(network.links_size(), 4);
  EXPECT_NEAR(network.measures().length_ratio(), 4.0 / 3, 0.01);
  EXPECT_NEAR(network.measures().path_ratio(), 0.8, 0.01);
  EXPECT_EQ(network.measures().tolerance(), 1);
}

TEST(Extractor, KeepsACrossingAsOneJunction) {
  const v1::Network network = Sketch()
                                  .Food({{15, 25}, {85, 75}, {15, 75}, {85, 25}})
                                  .Line({{15, 25}, {85, 75}}, 2)
                                  .Line({{15, 75}, {85, 25}}, 2)
                                  .Extract();
  ASSERT_EQ(network.nodes_size(), 5);
  EXPECT_EQ(network.links_size(), 4);
  EXPECT_NEAR(network.nodes(4).x(), 50.5, 2.5);
  EXPECT_NEAR(network.measures().length(), 2 * std::hypot(70, 50), 2);
}

TEST(Extractor, FindsTheBridgeBetweenTwoLoops) {
  const std::vector<Point> left = {{40, 50}, {10, 10}, {10, 90}, {40, 50}};
  const std::vector<Point> right = {{60, 50}, {90, 10}, {90, 90}, {60, 50}};
  const v1::Network network = Sketch()
                                  .Food(left)
                                  .Food(right)
                                  .Line(left, 1)
                                  .Line(right, 1)
                                  .Line({{40, 50}, {60, 50}}, 1)
                                  .Extract();
  EXPECT_EQ(network.measures().loops(), 2);
  EXPECT_DOUBLE_EQ(network.measures().tolerance(), 6.0 / 7);
  EXPECT_NEAR(network.measures().length(), 380, 5);
  for (const auto& link : network.links()) EXPECT_EQ(link.bridge(), link.length() < 30);
}

TEST(Extractor, SetsDeadEndsAndLoosePartsAside) {
  const std::vector<Point> ends = {{10, 20}, {90, 20}};
  const v1::Network network = Sketch()
                                  .Food(ends)
                                  .Line(ends)
                                  .Line({{50, 20}, {50, 50}})
                                  .Line({{20, 70}, {40, 70}, {40, 90}, {20, 90}, {20, 70}})
                                  .Extract();
  EXPECT_EQ(network.links_size(), 1);
  EXPECT_NEAR(network.measures().length(), 80, 0.5);
  EXPECT_NEAR(network.measures().stray_length(), 30 + 80, 4);
}

TEST(Extractor, DoesNotCountAPinholeAsALoop) {
  const v1::Network network = Sketch()
                                  .Food({{10, 20}, {90, 20}})
                                  .Line({{10, 20}, {48, 20}, {50, 18}, {52, 20}, {90, 20}}, 0.5)
                                  .Line({{48, 20}, {50, 22}, {52, 20}}, 0.5)
                                  .Extract();
  EXPECT_TRUE(network.measures().joined());
  EXPECT_EQ(network.measures().loops(), 0);
}

TEST(Extractor, SaysWhichFoodIsNotJoined) {
  Sketch sketch;
  sketch.Food({{10, 10}, {60, 10}, {10, 40}, {80, 80}, {30, 90}})
      .Line({{10, 10}, {60, 10}})
      .Line({{10, 10}, {10, 34}});
  sketch.Wall({{99, 50}, {50, 99}}).Wall({{30, 90}, {30, 90}}, 4);
  const v1::Network network = sketch.Extract();
  EXPECT_THAT(KindsOf(network), ElementsAre(Node::KIND_FOOD, Node::KIND_FOOD, Node::KIND_FOOD_APART,
                                            Node::KIND_FOOD_UNREACHABLE, Node::KIND_FOOD_BURIED));
  EXPECT_FALSE(network.measures().joined() || network.measures().has_length_ratio());
  EXPECT_EQ(network.measures().food_joined(), 2);
  EXPECT_THAT(network.warnings(),
              ElementsAre(HasSubstr("food at (80.5, 80.5) cannot be reached"),
                          HasSubstr("food at (30.5, 90.5) is inside the obstacles")));
  EXPECT_EQ(sketch.Extract(2).measures().food_joined(), 1);
}

TEST(Extractor, JoinsNothingAcrossAThinDiagonalWall) {
  const std::vector<Point> ends = {{20, 20}, {80, 80}};
  EXPECT_FALSE(
      Sketch().Food(ends).Line(ends, 3).Wall({{99, 0}, {0, 99}}).Extract().measures().joined());
}

// The wall's last texel is (50, 69), so the taut route bends within a texel of (50, 70).
TEST(Extractor, TakesTheTreeRoundWalls) {
  const auto measures = Sketch()
                            .Food({{20, 30}, {80, 30}})
                            .Wall({{50, 0}, {50, 69}})
                            .Line({{20, 30}, {20, 90}, {80, 90}, {80, 30}})
                            .Extract()
                            .measures();
  EXPECT_NEAR(measures.tree_length(), 100, 1);
  EXPECT_NEAR(measures.length_ratio(), 1.8, 0.04);
}

TEST(Extractor, FindsTheSameTreeWithAWallThatIsInNobodysWay) {
  Sketch sketch(160);
  for (int i = 1; i <= 30; ++i) sketch.Food({{10.0 + i * 53 % 140, 10.0 + i * i * 31 % 139}});
  const double open = sketch.Extract().measures().tree_length();
  EXPECT_NEAR(sketch.Wall({{0, 0}, {0, 0}}).Extract().measures().tree_length(), open, 0.002 * open);
}

TEST(Extractor, FollowsALinkOverTheEdgeOfAWrappingWorld) {
  const auto measures = Sketch(100, 1, true)
                            .Food({{10, 50}, {80, 50}})
                            .Line({{0, 50}, {10, 50}})
                            .Line({{80, 50}, {99, 50}})
                            .Extract()
                            .measures();
  EXPECT_NEAR(measures.length(), 30, 0.1);
  EXPECT_NEAR(measures.tree_length(), 30, 0.1);
}

TEST(Extractor, RefusesNoFoodAndWarnsOfASheet) {
  EXPECT_THAT(ErrorOf([] { Sketch().Extract(); }), HasSubstr("there is no food"));
  EXPECT_THAT(Sketch().Food({{5, 5}, {90, 9}}).Line({{0, 0}, {0, 0}}, 200).Extract().warnings(),
              ElementsAre(HasSubstr("100% of the open ground")));
}

// Noise has every arrangement of texels that thinning and tracing can meet.
TEST(Extractor, KeepsConnectionsInNoise) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    network::Terrain terrain{24, 20, {24, 20}, trial % 2 == 1, network::Mask(480)};
    network::Mask food(480);
    network::Mask shape(480);
    std::vector<float> field(480);
    food[50] = food[235] = food[430] = 1;
    for (std::size_t i = 0; i < 480; ++i) {
      shape[i] = food[i] != 0 || random() % 100 < 25U + trial ? 1 : 0;
      field[i] = shape[i];
    }
    std::size_t most = 0;
    terrain.ForEachGroup(
        shape, [](auto, auto) { return true; },
        [&](const auto& group) {
          most = std::max<std::size_t>(most, std::ranges::count_if(group, [&](auto cell) {
                                         return terrain.Has(food, cell);
                                       }));
        });
    EXPECT_EQ(network::Extract(terrain, food, field, 0.5).measures().food_joined(), most) << trial;
    for (auto& wall : terrain.walls) wall = random() % 8 == 0 ? 1 : 0;
    EXPECT_LE(network::Extract(terrain, food, field, 0.5).measures().food_joined(), most) << trial;
  }
}

}  // namespace
}  // namespace throng::test
