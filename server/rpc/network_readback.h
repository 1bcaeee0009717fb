#pragma once

#include <functional>
#include <optional>
#include <string>

#include "server/network/extract.h"
#include "server/rpc/backend.h"
#include "server/simulation/simulation.h"

// Copies of a simulation's masks and field. Read them once their command list has run, and off the
// GPU thread, for that is slow.
namespace throng::rpc {

// A mask input, and the obstacles that it is blocked by.
class MaskReadback {
 public:
  MaskReadback(const engine::Simulation& simulation, const v1::Input& input,
               gpu::CommandList& commands);

  network::Terrain Terrain() const;
  network::Mask Marked() const;
  network::Wording Wording() const;
  // Does nothing unless the input was given in degrees.
  void PutOnMap(v1::Network& network) const;

 private:
  const v1::GivenInput& Given() const;

  v1::Input input_;
  engine::World world_;
  gpu::ImageShape shape_;
  gpu::Buffer marked_;
  gpu::Buffer walls_;
  engine::Inputs given_;
  bool is_food_;
};

// Warns of what lies inside obstacles or is cut off by them, in every input of the named simulation
// that has a `blocked_by`, and of points of food that have merged. Then it calls `done`.
void WarnOfBlockages(Backend& backend, const std::string& name,
                     google::protobuf::RepeatedPtrField<std::string>& warnings,
                     const std::function<void()>& done);

class NetworkReadback {
 public:
  // Throws Error if the model grows no network, or its field is too large.
  NetworkReadback(const engine::Simulation& simulation, std::optional<double> threshold,
                  gpu::CommandList& commands);

  network::Terrain Terrain() const { return food_.Terrain(); }
  v1::Network Extract(const network::Terrain& terrain) const;

 private:
  MaskReadback food_;
  gpu::Buffer field_;
  double threshold_;
};

}  // namespace throng::rpc
