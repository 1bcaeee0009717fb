#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/passes/pass.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

// What the colours of one picture stand for, on its way back from the device.
struct Legend {
  // Ask once the picture's command list has run. Empty if it has the model's own colours.
  std::optional<v1::ColourScale> Scale() const;

  std::string column;
  // Whether the column holds whole numbers in every kind that has it.
  bool whole = false;
  gpu::Buffer range;
};

// Colours agents by the column that the parameter `colour_by` names. Each agent gets a tint, which
// its shapes take, or else a dot does. They are laid over a grey copy of the rest of the picture.
class Colouring {
 public:
  // Compiles nothing until a picture needs it.
  Colouring(const gpu::Device& device, const model::Definition& definition);
  ~Colouring();

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // These stand before and after the draw passes.
  Legend Begin(const PassContext& context) const;
  void Finish(const PassContext& context) const;

 private:
  struct Kernels;

  // Empty for the model's own colours.
  std::string ColumnIn(const SizeContext& sizes) const;
  const Kernels& kernels() const;

  const gpu::Device& device_;
  const model::Definition& definition_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Kernels> kernels_;
};

}  // namespace throng::engine
