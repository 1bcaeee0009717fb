// Shapes, the conversion to YUV, and the strips of a frame.

#include <webp/decode.h>

#include <cmath>
#include <numbers>

#include "server/codecs/webp.h"
#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

// Draws this for every agent on black, in a wrapping world of 100 x 100.
Sim Drawing(const std::string& calls) {
  return {
      CompileModel(SampleModel(
          "fields.position = { type = 'vec2', columns = ['x', 'y'] }", "",
          "{ size = [100, 100], boundary = 'wrap' }",
          "[{ function = 'ground', over = 'pixels' }, { function = 'paint', primitive = 'splat' }]",
          "void paint(Agent a) { vec2 p = a.position; " + calls + " }")),
      ""};
}

// The lit area of a part of the picture, in pixels.
double Area(const Pixels& picture, int left, int right) {
  double area = 0;
  for (int y = 0; y < picture.width; ++y) {
    for (int x = left; x < right; ++x) area += picture.at(x, y)[0] / 255.0;
  }
  return area;
}

TEST(Shapes, CoverTheirTrueAreaAtAnyZoom) {
  const std::vector<std::pair<std::string, double>> shapes = {
      {"draw_triangle(p + vec2(-4, -3), p + vec2(5, -1), p + vec2(0, 4), vec4(1));", 27.5},
      {"draw_line(p - vec2(3, 4), p + vec2(3, 4), 2.0, vec3(1), vec2(1));", 20},
      {"draw_streak(p - vec2(3, 4), p + vec2(3, 4), 2.0, vec3(1), vec2(1));",
       20 + std::numbers::pi}};
  for (const auto& [calls, area] : shapes) {
    Sim sim = Drawing(calls);
    sim.WriteAgents({{"x", {50.3}}, {"y", {49.6}}});
    // From a few pixels, which the agent's own invocation fills, to most of the picture.
    for (const auto& [side, zoom] : {std::pair(120, 1.0), {400, 1.0}, {900, 8.0}}) {
      v1::Camera camera;
      camera.set_zoom(zoom);
      const double pixels_per_area = std::pow(side * zoom / 100, 2);
      EXPECT_NEAR(Area(sim.Draw(side, side, camera), 0, side) / pixels_per_area / area, 1, 0.03)
          << calls << side;
    }
  }
}

TEST(Shapes, ContinueAcrossAWrappingEdge) {
  Sim sim = Drawing("draw_line(p - vec2(5, 0), p + vec2(5, 0), 4.0, vec3(1), vec2(1));");
  const Pixels picture = sim.WriteAgents({{"x", {2}}, {"y", {99}}}).Draw(100, 100);
  EXPECT_NEAR(Area(picture, 0, 50), 28, 0.5);
  EXPECT_NEAR(Area(picture, 50, 100), 12, 0.5);
}

TEST(Shapes, ShowDensityWhenAgentsOutnumberPixels) {
  // A quarter of them on the left, the rest on the right.
  Table crowd;
  for (int i = 0; i < 400'000; ++i) {
    crowd["x"].push_back(50 * std::fmod(i * std::numbers::phi, 1) + (i % 4 == 0 ? 0 : 50));
    crowd["y"].push_back(100 * std::fmod(i * std::numbers::sqrt2, 1));
  }
  const Pixels picture = Drawing("draw_ball(p, 0.01, vec3(1));").WriteAgents(crowd).Draw(40, 40);
  EXPECT_NEAR(Area(picture, 22, 38) / Area(picture, 2, 18), 3, 0.1);
}

engine::Picture Yuv(const Sim& sim, int width, int height) {
  v1::View view;
  view.set_width(width);
  view.set_height(height);
  engine::Picture picture;
  sim.Run([&](auto& commands) {
    picture =
        engine::Painter().Draw(sim.simulation(), view, engine::PixelFormat::kYuv420, commands);
  });
  return picture;
}

TEST(Frames, YuvIsBt601AtOddSizes) {
  Sim sim("physarum", "agents=900 width=67 height=45");
  const Pixels rgb = sim.Step(60).Draw(67, 45);
  const engine::Picture picture = Yuv(sim, 67, 45);
  const auto planes = picture.pixels.contents<std::uint8_t>();
  const auto weigh = [&](int x, int y, double r, double g, double b) {
    const auto pixel = rgb.at(std::min(x, 66), std::min(y, 44));
    return (r * pixel[0] + g * pixel[1] + b * pixel[2]) / 255;
  };
  for (int i = 0; i < 67 * 45; ++i) {
    const int x = i % 67;
    const int y = i / 67;
    ASSERT_NEAR(planes[y * picture.luma_stride() + x], 16 + weigh(x, y, 65.481, 128.553, 24.966),
                1.1);
    double u = 128;
    double v = 128;
    for (int corner = 0; corner < 4; ++corner) {
      u += weigh((x & ~1) + corner % 2, (y & ~1) + corner / 2, -37.797, -74.203, 112) / 4;
      v += weigh((x & ~1) + corner % 2, (y & ~1) + corner / 2, 112, -93.786, -18.214) / 4;
    }
    const std::size_t chroma = picture.luma_bytes() + y / 2 * picture.luma_stride() / 2 + x / 2;
    ASSERT_NEAR(planes[chroma], u, 1.1);
    ASSERT_NEAR(planes[chroma + picture.luma_bytes() / 4], v, 1.1);
  }
}

// The mean error of each row of a frame that has been through WebP.
std::vector<double> RowErrors(const engine::Picture& picture, const Pixels& truth,
                              unsigned threads) {
  std::vector<double> errors;
  for (v1::Strip& strip :
       stream::PlanStrips(picture.view.width(), picture.view.height(), threads)) {
    stream::EncodeStrip(stream::PlanesOf(picture), 80, strip);
    int width = 0;
    int height = 0;
    std::uint8_t* rgba = WebPDecodeRGBA(reinterpret_cast<const std::uint8_t*>(strip.webp().data()),
                                        strip.webp().size(), &width, &height);
    EXPECT_EQ(strip.top(), errors.size());
    for (std::uint32_t row = 0; row < strip.rows(); ++row) {
      double& error = errors.emplace_back();
      for (int i = 0; i < 4 * width; ++i) {
        error += std::abs(rgba[4 * width * (strip.margin() + row) + i] -
                          truth.rgba[4 * width * (strip.top() + row) + i]) /
                 (3.0 * width);
      }
    }
    WebPFree(rgba);
  }
  return errors;
}

TEST(Frames, StripsLeaveNoSeams) {
  Sim sim("physarum", "agents=12000 width=201 height=217");
  const Pixels truth = sim.Step(100).Draw(603, 651);
  const engine::Picture picture = Yuv(sim, 603, 651);
  ASSERT_EQ(stream::PlanStrips(603, 651, 4).size(), 4);
  const std::vector<double> whole = RowErrors(picture, truth, 1);
  const std::vector<double> joined = RowErrors(picture, truth, 4);
  ASSERT_EQ(joined.size(), 651);
  for (int row = 0; row < 651; ++row) {
    EXPECT_LT(whole[row], 6) << row;
    EXPECT_LT(joined[row], 1.2 * whole[row]) << row;
  }
}

}  // namespace
}  // namespace throng::test
