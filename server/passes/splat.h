#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/passes/items.h"
#include "server/passes/pass.h"

namespace throng::engine {

// What a picture has for each kind: the colour of each agent, while there is an overlay.
inline constexpr const char* kTints = "tints";
// While a picture has this image, shapes take their agents' tints and land on it, not the canvas.
inline constexpr const char* kOverlay = "overlay";

// Draws the shapes of all agents of a kind, or all links of a set. See shaders/lib/shapes.glsl.
class Splat : public Pass {
 public:
  using Compile = std::function<gpu::Kernel(const std::string& file, Macros macros)>;

  // `trace` is the pass's function for draw_traced(), as a macro spells it, or else empty.
  Splat(std::string name, Items items, std::uint32_t dimensions, const Compile& compile,
        const std::string& trace = {});

  void Declare(const SizeContext& sizes, Layout& layout) const override;
  void Record(const PassContext& context) const override;

 private:
  // Every shape once: in 3D first for depth, and then for colour.
  struct Sweep {
    gpu::Kernel agents;
    gpu::Kernel queued;
    std::optional<gpu::Kernel> traced;
  };

  // As a kernel's argument. Links have no tints, and stay on the canvas.
  std::uint32_t Tinted(const PassContext& context) const;
  void RecordRun(PassContext context, const Sweep& sweep, std::uint32_t slot) const;

  std::string name_;
  Items items_;
  std::vector<Sweep> sweeps_;
  gpu::Kernel resolve_;
};

}  // namespace throng::engine
