#include "server/rpc/network_readback.h"

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/inputs/given_points.h"
#include "server/network/geography.h"

namespace throng::rpc {
namespace {

bool IsTooLarge(const gpu::ImageShape& shape) {
  return std::uint64_t{shape.width} * shape.height > network::kMostTexels;
}

const v1::Input& FoodOf(const engine::Simulation& simulation) {
  const v1::Model& model = simulation.program()->description();
  if (!model.has_network())
    throw Invalid("the model '{}' grows no network to measure", model.name());
  const gpu::ImageShape shape = simulation.GridImage(model.network().field()).shape();
  if (IsTooLarge(shape)) {
    throw Error(Error::Code::kTooLarge,
                "the field has {}x{} texels, and as many as 4096x4096 can be measured", shape.width,
                shape.height);
  }
  return GetNamed(model.inputs(), model.network().food(), "input");
}

std::vector<MaskReadback> ReadMasksToCheck(const engine::Runner& runner,
                                           gpu::CommandList& commands) {
  const engine::Simulation& simulation = runner.simulation();
  if (simulation.inputs().all().empty()) return {};
  const v1::Model& model = simulation.program()->description();
  std::vector<MaskReadback> masks;
  for (const v1::Input& input : model.inputs()) {
    if (input.blocked_by().empty() && !engine::IsFood(model, input.name())) continue;
    if (IsTooLarge(simulation.GridImage(input.name()).shape())) continue;
    masks.emplace_back(simulation, input, commands);
  }
  return masks;
}

}  // namespace

MaskReadback::MaskReadback(const engine::Simulation& simulation, const v1::Input& input,
                           gpu::CommandList& commands)
    : input_(input),
      world_(simulation.sizes().world),
      shape_(simulation.GridImage(input.name()).shape()),
      marked_(commands.Read(simulation.GridImage(input.name()))),
      given_(simulation.inputs()),
      is_food_(engine::IsFood(simulation.program()->description(), input.name())) {
  if (!input.blocked_by().empty()) walls_ = commands.Read(simulation.GridImage(input.blocked_by()));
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

void WarnOfBlockages(Backend& backend, const std::string& name,
                     google::protobuf::RepeatedPtrField<std::string>& warnings,
                     const std::function<void()>& done) {
  const auto warn = [&warnings, done](const std::vector<MaskReadback>& masks, std::uint64_t) {
    for (const MaskReadback& mask : masks) {
      const network::Food found = network::FindFood(mask.Terrain(), mask.Marked(), mask.Wording());
      for (const std::string& warning : found.warnings) warnings.Add(Printable(warning));
    }
    done();
  };
  // The change has been made, so the call succeeds even if the check cannot be.
  backend.Snapshot(name, [done](const std::exception&) { done(); }, ReadMasksToCheck, warn);
}

NetworkReadback::NetworkReadback(const engine::Simulation& simulation,
                                 std::optional<double> threshold, gpu::CommandList& commands)
    : food_(simulation, FoodOf(simulation), commands) {
  const v1::NetworkSource& source = simulation.program()->description().network();
  threshold_ = threshold.value_or(simulation.sizes().parameters.Size(source.threshold()));
  if (!std::isfinite(threshold_) || threshold_ < 0) {
    throw Invalid("threshold must be a finite number of at least 0, not {}", threshold_);
  }
  field_ = commands.Read(simulation.GridImage(source.field()));
}

v1::Network NetworkReadback::Extract(const network::Terrain& terrain) const {
  v1::Network network = network::Extract(terrain, food_.Marked(), field_.contents<float>(),
                                         threshold_, food_.Wording());
  food_.PutOnMap(network);
  return network;
}

}  // namespace throng::rpc
