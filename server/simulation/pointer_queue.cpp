#include "server/simulation/pointer_queue.h"

#include <cmath>

#include "server/base/error.h"
#include "server/base/name_lookup.h"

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

void PointerQueue::Restart() {
  std::erase_if(presses_, [](const Press& press) { return press.ends_after > 0; });
  for (Press& press : presses_) press.state.steps_held = 0;
}

void PointerQueue::Save(const v1::Model& model, v1::State& state) const {
  for (const Press& press : presses_) {
    v1::Press& saved = *state.add_presses();
    saved.set_steps_held(press.state.steps_held);
    v1::Pointer& pointer = *saved.mutable_pointer();
    pointer.set_tool(model.tools(static_cast<int>(press.state.tool) - 1).name());
    pointer.set_x(press.state.position[0]);
    pointer.set_y(press.state.position[1]);
    pointer.set_steps(press.ends_after);
  }
}

void PointerQueue::Restore(const v1::Model& model, const v1::State& state) {
  presses_.clear();
  for (const v1::Press& saved : state.presses()) {
    PointerQueue alone;
    alone.Apply(model, saved.pointer());
    if (alone.presses_.empty() || presses_.size() == kMostWaiting) continue;
    presses_.push_back(alone.presses_.front());
    presses_.back().state.steps_held = saved.steps_held();
  }
}

}  // namespace throng::engine
