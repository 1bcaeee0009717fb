// The components primitive, in a model that does nothing else, against a flood fill on the CPU.

#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <random>

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

constexpr int kLayers = 2;

// Texels that touch are joined if they have one colour, and across a corner only if `diagonal`.
model::Files ComponentsModel(const std::string& keys = R"(over = "labels", sizes = "sizes")") {
  return {
      {"model.toml",
       R"(step = [{ function = "weight", primitive = "components", joined = "alike", )" + keys +
           R"( }]
draw = [{ function = "ground", over = "pixels" }]
world = { size = ["width", "height"], boundary = "reflect" }
species = ["first", "second"]
[grids]
weights = { type = "uint", size = ["width", "height"], per = "species" }
labels = { type = "uint", size = ["width", "height"], per = "species" }
sizes = { type = "uint", size = ["width", "height"], per = "species" }
colours = { type = "float", size = ["width", "height"] }
[parameters]
agents = { type = "int", default = 1, min = 1, max = 1 }
width = { type = "int", default = 1, min = 1, max = 1000 }
height = { type = "int", default = 1, min = 1, max = 1000 }
diagonal = { type = "bool", default = true }
)"},
      {"rules.glsl", R"(uint weight(ivec2 texel, uint layer) { return weights_at(texel, layer); }
bool alike(ivec2 a, ivec2 b, uint layer) {
  return colours_at(a) == colours_at(b) && (params.diagonal || a.x == b.x || a.y == b.y);
})"},
      {"draw.glsl", "vec3 ground(vec2 pixel) { return vec3(0); }"}};
}

struct Labelling {
  Words labels;
  Words sizes;

  bool operator==(const Labelling&) const = default;
};

struct Pattern {
  Pattern(int columns, int rows, bool across_corners)
      : width(columns),
        height(rows),
        diagonal(across_corners),
        colours(static_cast<std::size_t>(width) * height),
        weights(kLayers * colours.size()) {}

  // The texels of the component around one, which it marks as seen.
  std::vector<int> Flood(int first, int layer, std::vector<bool>& seen) const {
    std::vector<int> members = {first};
    seen[first] = true;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const auto [row, column] = std::div(members[i], width);
      for (int y = std::max(row - 1, 0); y <= std::min(row + 1, height - 1); ++y) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, width - 1); ++x) {
          const int other = y * width + x;
          if (seen[other] || weights[kLayers * other + layer] == 0) continue;
          if (colours[other] != colours[first] || (!diagonal && x != column && y != row)) continue;
          seen[other] = true;
          members.push_back(other);
        }
      }
    }
    return members;
  }

  Labelling FloodFill() const {
    Labelling result{Words(weights.size()), Words(weights.size())};
    for (int layer = 0; layer < kLayers; ++layer) {
      std::vector<bool> seen(colours.size());
      // From the end, so that each component is met at its greatest texel.
      for (int last = width * height - 1; last >= 0; --last) {
        if (seen[last] || weights[kLayers * last + layer] == 0) continue;
        const std::vector<int> members = Flood(last, layer, seen);
        std::uint32_t size = 0;
        for (const int texel : members) size += weights[kLayers * texel + layer];
        for (const int texel : members) {
          result.labels[kLayers * texel + layer] = last + 1;
          result.sizes[kLayers * texel + layer] = size;
        }
      }
    }
    return result;
  }

  int width, height;
  bool diagonal;
  std::vector<float> colours;
  Words weights;
};

// One texel wide: along the rows in the first layer, and along the columns in the second.
Pattern Snakes(int width, int height) {
  Pattern pattern(width, height, false);
  const auto on_snake = [](int along, int across, int length) {
    return across % 2 == 0 || along == (across % 4 == 1 ? length - 1 : 0);
  };
  for (int texel = 0; texel < width * height; ++texel) {
    const auto [y, x] = std::div(texel, width);
    const auto first = static_cast<std::size_t>(texel) * kLayers;
    pattern.weights[first] = on_snake(x, y, width);
    pattern.weights[first + 1] = on_snake(y, x, height);
  }
  return pattern;
}

Labelling Label(const std::shared_ptr<const engine::Program>& program, const Pattern& pattern) {
  Sim sim(program, fmt::format("width={} height={} diagonal={}", pattern.width, pattern.height,
                               pattern.diagonal));
  std::vector<float> weights(pattern.weights.size());
  std::ranges::transform(pattern.weights, weights.begin(),
                         [](std::uint32_t weight) { return std::bit_cast<float>(weight); });
  // The first step leaves one large component, of which nothing may remain in the second.
  sim.WriteGrid("weights", std::vector(weights.size(), 1.0F)).Step();
  sim.WriteGrid("weights", weights).WriteGrid("colours", pattern.colours).Step();
  return {sim.Grid<std::uint32_t>("labels"), sim.Grid<std::uint32_t>("sizes")};
}

int Between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST(Components, MatchAFloodFillOnRandomPatterns) {
  const auto program = CompileModel(ComponentsModel());
  EXPECT_TRUE(rc::check([&](bool diagonal, unsigned seed) {
    const int width = Between(1, 70);
    Pattern pattern(width, Between(1, 70), diagonal);
    const unsigned percent = Between(0, 100);
    const unsigned colours = Between(1, 2);
    std::mt19937 random(seed);
    for (float& colour : pattern.colours) colour = static_cast<float>(random() % colours);
    for (auto& weight : pattern.weights) weight = random() % 100 < percent ? 1 + random() % 9 : 0;
    RC_ASSERT(Label(program, pattern) == pattern.FloodFill());
  }));
}

TEST(Components, MatchAFloodFillOnSnakesCutInPlaces) {
  const auto program = CompileModel(ComponentsModel());
  EXPECT_TRUE(rc::check([&] {
    const int width = Between(1, 120);
    Pattern pattern = Snakes(width, Between(1, 120));
    for (int cuts = Between(0, 6); cuts > 0; --cuts) {
      pattern.weights[Between(0, static_cast<int>(pattern.weights.size()) - 1)] = 0;
    }
    RC_ASSERT(Label(program, pattern) == pattern.FloodFill());
  }));
}

// Far longer than the 65,535 iterations after which lavapipe ends a loop.
TEST(Components, FollowASnakeOfAQuarterMillionTexelsWithAnyThreads) {
  const Pattern pattern = Snakes(707, 707);
  const Labelling expected = pattern.FloodFill();
  ASSERT_EQ(expected.sizes[0], 354 * 707 + 353);
  for (const Machine* machine : {&MachineWith(1), &MachineWith(8, true)}) {
    const auto program = std::make_shared<engine::Program>(
        machine->device, model::LoadModel("sample", ComponentsModel(), engine::Primitives()));
    EXPECT_TRUE(Label(program, pattern) == expected);
  }
}

TEST(Components, SayWhatTheirDeclarationLacks) {
  const auto error_with = [](const std::string& keys) {
    return ErrorOf([&] { CompileModel(ComponentsModel(keys)); });
  };
  EXPECT_THAT(error_with(R"(over = "labels")"), HasSubstr("needs 'joined' and 'sizes'"));
  EXPECT_THAT(error_with(R"(over = "colours", sizes = "sizes")"), HasSubstr("a grid of uint"));
  EXPECT_THAT(error_with(R"(over = "labels", sizes = "labels")"), HasSubstr("another grid"));
  EXPECT_THAT(error_with(R"(over = "labels", sizes = "colours")"), HasSubstr("the same 'type'"));
}

}  // namespace
}  // namespace throng::test
