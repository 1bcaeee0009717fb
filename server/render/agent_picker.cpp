#include "server/render/agent_picker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace throng::engine {
namespace {

// In a picture that repeats the world: the copy of the position that shows nearest to the pixel.
std::array<double, 3> NearestCopy(std::array<double, 3> position, const Picture& picture,
                                  const Lens& lens, const std::array<double, 2>& pixel) {
  if (lens.repeats == 0) return position;
  for (int axis = 0; axis < 2; ++axis) {
    const double there =
        lens.centre[axis] +
        lens.units_per_pixel * ((pixel[0] - lens.size[0] / 2.0) * lens.right[axis] +
                                (pixel[1] - lens.size[1] / 2.0) * lens.down[axis]);
    position[axis] = there + std::remainder(position[axis] - there, picture.repeats[2 + axis]);
  }
  return position;
}

}  // namespace

AgentPicker::AgentPicker(const Simulation& simulation, const v1::View& view, Query query,
                         gpu::CommandList& commands)
    : query_(std::move(query)), picture_(Painter().Aim(simulation, view, commands)) {
  if (!std::isfinite(query_.x + query_.y)) {
    throw Invalid("x and y must be finite, not {} and {}", query_.x, query_.y);
  }
  const std::vector<model::AgentSet>& sets = simulation.program()->schema().sets;
  if (query_.id || !query_.kind.empty() || sets.size() == 1) {
    kinds_.push_back(simulation.ReadAgents(query_.kind, commands));
    return;
  }
  for (const model::AgentSet& set : sets) {
    if (FindNamed(set.fields, "position"))
      kinds_.push_back(simulation.ReadAgents(set.name, commands));
  }
}

std::optional<AgentPicker::Picked> AgentPicker::PickAmong(const AgentSnapshot& agents,
                                                          double& distance) const {
  constexpr std::size_t kSlice = 1 << 16;
  std::vector<int> axes;
  const std::vector<ColumnPlace> places = ColumnsOf(agents.set());
  for (int i = 0; i < std::ssize(places); ++i) {
    if (places[i].field->name == "position") axes.push_back(i);
  }
  const Lens lens = picture_.lens();
  const std::array<double, 2> near = {query_.id ? lens.size[0] / 2.0 : query_.x,
                                      query_.id ? lens.size[1] / 2.0 : query_.y};
  std::optional<std::size_t> best;
  std::array<double, 2> best_pixel{};
  for (std::size_t first = 0; first < agents.size(); first += kSlice) {
    const std::size_t count = std::min(kSlice, agents.size() - first);
    const Columns columns = agents.Slice(first, count);
    for (std::size_t row = 0; row < count; ++row) {
      if (query_.id && NumberAt(columns[0], row) != *query_.id) continue;
      std::array<double, 3> position{};
      for (std::size_t i = 0; i < axes.size(); ++i)
        position.at(i) = NumberAt(columns[axes[i]], row);
      const auto pixel = PixelOf(lens, NearestCopy(position, picture_, lens, near));
      const double apart = query_.id ? 0 : std::hypot(pixel[0] - query_.x, pixel[1] - query_.y);
      if (apart < distance) {
        best = first + row;
        best_pixel = pixel;
        distance = apart;
      }
    }
  }
  if (!best) return std::nullopt;
  return Picked{agents.set().name, agents.Slice(*best, 1), best_pixel[0], best_pixel[1]};
}

AgentPicker::Picked AgentPicker::Pick() const {
  std::optional<Picked> best;
  double distance = std::numeric_limits<double>::infinity();
  for (const AgentSnapshot& agents : kinds_) {
    if (auto better = PickAmong(agents, distance)) best = std::move(better);
  }
  if (best) return *best;
  if (!query_.id) throw Error(Error::Code::kNotFound, "there is no agent in front of the camera");
  throw Error(Error::Code::kNotFound, "there is no {} with the id {}", kinds_[0].set().singular,
              *query_.id);
}

}  // namespace throng::engine
