#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "server/runtime/runner.h"

namespace throng::rpc {

// A scene on its way to a file. Format it once its command list has run.
class TakenScene {
 public:
  // A camera takes the place of the scene's own.
  TakenScene(const engine::Runner& runner, bool history, const v1::Camera* camera,
             gpu::CommandList& commands);

  // Gives look parameters these values from start to end.
  void FixLooks(const model::Values& looks, const v1::Model& model);

  std::string Format(const std::string& folder) const;

 private:
  v1::Scene scene_;
  std::uint64_t step_;
  std::function<std::string()> hash_;
};

}  // namespace throng::rpc
