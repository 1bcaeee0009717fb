// Tables of points, maps and TSPLIB files, all the way into a grid.

#include <vector>

#include "server/inputs/given_points.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/readings.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  constexpr std::uint32_t kSide = 32;
  v1::Reading reading = ReadingFor(bytes);
  reading.set_fit(bytes.size() % 3 == 0);
  v1::GivenInput given =
      engine::GivenPoints(formats::ReadPoints(bytes, "fuzz.csv", reading), reading);

  static const auto program = Models().Compile("network");
  const engine::World world = program->SizesFor(model::Parameters(program->description())).world;
  given.mutable_world_size()->Assign(world.size.begin(), world.size.begin() + 2);
  engine::CheckPoints(given);
  engine::AdviceOnSpread(given, world);
  const std::vector<engine::PointMarker::Point> points = engine::PointsIn(given, world);
  if (points.empty()) std::abort();
  for (const auto& [x, y] : points) {
    if (!(x >= 0 && x < world.size[0] && y >= 0 && y < world.size[1])) std::abort();
  }
  std::vector<float> texels(std::size_t{kSide} * kSide);
  engine::PointMarker(world, kSide, kSide).DiscsApart(points, 20, texels);
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
