#include "server/engine/pointer_queue.h"

#include <cmath>

#include "server/base/error.h"
#include "server/base/names.h"

namespace throng::engine {
namespace {

// Clicks on a paused simulation must not pile up without end.
constexpr std::size_t kMostWaiting = 256;
constexpr double kFarthest = 1e9;

std::uint32_t ToolNumber(const v1::Model& model, const std::string& name) {
  if (name.empty()) return 0;
  const v1::Tool* tool = &GetNamed(model.tools(), name, "tool");
  std::uint32_t number = 1;
  while (&model.tools(static_cast<int>(number) - 1) != tool) ++number;
  return number;
}

}  // namespace

void PointerQueue::Apply(const v1::Model& model, const v1::Pointer& pointer) {
  const std::uint32_t tool = ToolNumber(model, pointer.tool());
  if (!(std::abs(pointer.x()) <= kFarthest && std::abs(pointer.y()) <= kFarthest)) {
    throw Invalid("the pointer's x and y must be numbers within {} of 0, not {} and {}", kFarthest,
                  pointer.x(), pointer.y());
  }
  const bool dragged =
      !presses_.empty() && presses_.back().ends_after == 0 && presses_.back().state.tool == tool;
  if (!dragged) {
    // Presses of a fixed length queue up. Anything else ends all that came before.
    for (Press& earlier : presses_) {
      if (earlier.ends_after == 0 || tool == 0 || pointer.steps() == 0) earlier.ends_after = 1;
    }
    if (tool == 0) return;
    if (presses_.size() == kMostWaiting) presses_.pop_front();
    presses_.push_back({.state = {.tool = tool}});
  }
  Press& press = presses_.back();
  press.state.position = {static_cast<float>(pointer.x()), static_cast<float>(pointer.y())};
  if (pointer.steps() > 0) press.ends_after = press.state.steps_held + pointer.steps();
}

PointerState PointerQueue::TakeStep() {
  const auto is_over = [](const Press& press) {
    return press.ends_after > 0 && press.state.steps_held >= press.ends_after;
  };
  while (!presses_.empty() && is_over(presses_.front())) presses_.pop_front();
  if (presses_.empty()) return {};
  const PointerState state = presses_.front().state;
  ++presses_.front().state.steps_held;
  return state;
}

void PointerQueue::DropReleased() {
  std::erase_if(presses_, [](const Press& press) { return press.ends_after > 0; });
}

}  // namespace throng::engine
