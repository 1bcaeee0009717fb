#include "server/rpc/network_readback.h"

#include <cmath>
#include <cstdint>
#include <utility>

#include "server/base/names.h"
#include "server/base/printable.h"
#include "server/inputs/given_points.h"
#include "server/network/geography.h"

namespace throng::rpc {
namespace {

gpu::Image GridOf(const engine::Simulation& simulation, const std::string& name,
                  gpu::CommandList& commands) {
  return simulation.ContextFor(commands).state.image(
      simulation.program()->schema().grid(name).resource);
}

bool IsTooLarge(const gpu::ImageShape& shape) {
  return std::uint64_t{shape.width} * shape.height > network::kMostTexels;
}

const v1::Input& FoodOf(const engine::Simulation& simulation, gpu::CommandList& commands) {
  const v1::Model& model = simulation.program()->description();
  if (!model.has_network())
    throw Invalid("the model '{}' grows no network to measure", model.name());
  const gpu::ImageShape shape = GridOf(simulation, model.network().field(), commands).shape();
  if (IsTooLarge(shape)) {
    throw Error(Error::Code::kTooLarge,
                "the field has {}x{} texels, and as many as 4096x4096 can be measured", shape.width,
                shape.height);
  }
  return GetNamed(model.inputs(), model.network().food(), "input");
}

}  // namespace

MaskReadback::MaskReadback(const engine::Simulation& simulation, const v1::Input& input,
                           gpu::CommandList& commands)
    : input_(input),
      world_(simulation.sizes().world),
      given_(simulation.inputs()),
      is_food_(engine::IsFood(simulation.program()->description(), input.name())) {
  const gpu::Image marked = GridOf(simulation, input.name(), commands);
  shape_ = marked.shape();
  marked_ = commands.Read(marked);
  if (!input.blocked_by().empty())
    walls_ = commands.Read(GridOf(simulation, input.blocked_by(), commands));
}

network::Terrain MaskReadback::Terrain() const {
  return {.width = static_cast<int>(shape_.width),
          .height = static_cast<int>(shape_.height),
          .world_size = {world_.size[0], world_.size[1]},
          .wraps = world_.boundary == engine::Boundary::kWrap,
          .walls = walls_.size() > 0 ? network::Above(walls_.contents<float>(), 0.5)
                                     : network::Mask(marked_.size() / sizeof(float))};
}

network::Mask MaskReadback::Marked() const {
  return network::Above(marked_.contents<float>(), 0.5);
}

const v1::GivenInput& MaskReadback::Given() const {
  const auto found = given_.all().find(input_.name());
  return found == given_.all().end() ? v1::GivenInput::default_instance() : found->second->source;
}

network::Wording MaskReadback::Wording() const {
  const v1::GivenInput& given = Given();
  network::Wording wording{input_.name(), input_.blocked_by(), {}, given.reading().fit()};
  const std::vector<engine::PointMarker::Point> points = engine::PointsIn(given, world_);
  const auto seats = engine::PointMarker(world_, shape_.width, shape_.height).Seats(points);
  for (int i = 0; i < std::ssize(points); ++i) {
    network::GivenPoint point{{points[i][0], points[i][1]}, engine::LocatePoint(given, i)};
    if (is_food_) point.seat = network::Cell{seats[i][0], seats[i][1]};
    if (i < given.names_size()) point.name = Printable(given.names(i));
    wording.points.push_back(std::move(point));
  }
  return wording;
}

void MaskReadback::PutOnMap(v1::Network& network) const {
  if (const auto map = engine::MapOf(Given()))
    network::PutOnMap(network, *map, engine::FitOf(Given(), world_));
}

BlockageReadback::BlockageReadback(const engine::Simulation& simulation,
                                   gpu::CommandList& commands) {
  if (simulation.inputs().all().empty()) return;
  const v1::Model& model = simulation.program()->description();
  for (const v1::Input& input : model.inputs()) {
    if ((input.blocked_by().empty() && !engine::IsFood(model, input.name())) ||
        IsTooLarge(GridOf(simulation, input.name(), commands).shape()))
      continue;
    masks_.emplace_back(simulation, input, commands);
  }
}

std::vector<std::string> BlockageReadback::Warnings() const {
  std::vector<std::string> warnings;
  for (const MaskReadback& mask : masks_) {
    const network::Food found = network::FindFood(mask.Terrain(), mask.Marked(), mask.Wording());
    warnings.insert(warnings.end(), found.warnings.begin(), found.warnings.end());
  }
  return warnings;
}

void WarnOfBlockages(Backend& backend, const std::string& name,
                     google::protobuf::RepeatedPtrField<std::string>& warnings,
                     const std::function<void()>& done) {
  const auto take = [](const engine::Runner& runner, gpu::CommandList& commands) {
    return BlockageReadback(runner.simulation(), commands);
  };
  const auto warn = [&warnings, done](const BlockageReadback& readback, std::uint64_t) {
    for (const std::string& warning : readback.Warnings()) warnings.Add(Printable(warning));
    done();
  };
  // The change has been made, so the call succeeds even if the check cannot be.
  backend.Snapshot(name, [done](const std::exception&) { done(); }, take, warn);
}

NetworkReadback::NetworkReadback(const engine::Simulation& simulation,
                                 std::optional<double> threshold, gpu::CommandList& commands)
    : food_(simulation, FoodOf(simulation, commands), commands) {
  const v1::NetworkSource& source = simulation.program()->description().network();
  threshold_ = threshold.value_or(simulation.sizes().parameters.Size(source.threshold()));
  if (!std::isfinite(threshold_) || threshold_ < 0) {
    throw Invalid("threshold must be a finite number of at least 0, not {}", threshold_);
  }
  field_ = commands.Read(GridOf(simulation, source.field(), commands));
}

v1::Network NetworkReadback::Extract(const network::Terrain& terrain) const {
  v1::Network network = network::Extract(terrain, food_.Marked(), field_.contents<float>(),
                                         threshold_, food_.Wording());
  food_.PutOnMap(network);
  return network;
}

}  // namespace throng::rpc
