#pragma once

#include "server/render/stage.h"

namespace throng::engine {

// What a picture has for each kind: how crowded each agent is, by slot.
inline constexpr const char* kCrowding = "crowding";

// Measures the density of agents around each one, as a multiple of that of an even spread.
class Crowding : public Stage {
 public:
  using Stage::Stage;

  void Declare(const SizeContext& sizes, Layout& layout) const;
  void Record(const PassContext& context) const;

 private:
  std::array<std::uint32_t, 3> GridOf(const SizeContext& sizes) const;
};

}  // namespace throng::engine
