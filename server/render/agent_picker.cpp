#include "server/render/agent_picker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace throng::engine {
namespace {

// As pixel_at() in lib/perspective.glsl. A 2D lens has no distance.
std::array<double, 2> PixelOf(const Lens& lens, const std::array<double, 3>& position) {
  const auto along = [&](const Lens::Vector& axis) {
    double sum = 0;
    for (std::size_t i = 0; i < axis.size(); ++i) sum += (position[i] - lens.centre[i]) * axis[i];
    return sum;
  };
  const double depth = lens.distance > 0 ? 1 + along(lens.forward) / lens.distance : 1;
  const double scale =
      depth > 0 ? lens.units_per_pixel * depth : std::numeric_limits<double>::quiet_NaN();
  return {along(lens.right) / scale + lens.size[0] / 2.0,
          along(lens.down) / scale + lens.size[1] / 2.0};
}

}  // namespace

AgentPicker::AgentPicker(const Simulation& simulation, const v1::View& view,
                         gpu::CommandList& commands)
    : agents_(simulation.ReadAgents(commands)),
      picture_(Painter().Aim(simulation, view, commands)) {
  const std::vector<ColumnPlace> places = ColumnsOf(simulation.program()->schema().agents());
  for (int i = 0; i < std::ssize(places); ++i) {
    if (places[i].field->name == "position") axes_.push_back(i);
  }
}

AgentPicker::Picked AgentPicker::Pick(std::optional<std::uint32_t> id, double x, double y) const {
  if (!std::isfinite(x + y)) throw Invalid("x and y must be finite, not {} and {}", x, y);
  constexpr std::size_t kSlice = 1 << 16;
  std::optional<std::size_t> best;
  std::array<double, 2> best_pixel{};
  double best_distance = std::numeric_limits<double>::infinity();
  for (std::size_t first = 0; first < agents_.size(); first += kSlice) {
    const std::size_t count = std::min(kSlice, agents_.size() - first);
    const Columns columns = agents_.Slice(first, count);
    for (std::size_t row = 0; row < count; ++row) {
      if (id && NumberAt(columns[0], row) != *id) continue;
      std::array<double, 3> position{};
      for (std::size_t i = 0; i < axes_.size(); ++i)
        position.at(i) = NumberAt(columns[axes_[i]], row);
      const auto pixel = PixelOf(picture_.lens(), position);
      const double distance = id ? 0 : std::hypot(pixel[0] - x, pixel[1] - y);
      if (distance < best_distance) {
        best = first + row;
        best_pixel = pixel;
        best_distance = distance;
      }
    }
  }
  if (!best && id) throw Error(Error::Code::kNotFound, "there is no agent with the id {}", *id);
  if (!best) throw Error(Error::Code::kNotFound, "there is no agent in front of the camera");
  return {agents_.Slice(*best, 1), best_pixel[0], best_pixel[1]};
}

}  // namespace throng::engine
