#include "client/viewer/logic/edit_history.h"

#include <algorithm>
#include <utility>

namespace throng::viewer {
namespace {

constexpr size_t kMostEntries = 200;

bool Differs(const Values::value_type& entry, const v1::Simulation& present) {
  const auto found = present.params().find(entry.first);
  return found != present.params().end() && !Same(found->second, entry.second);
}

}  // namespace

void EditHistory::Record(const std::vector<std::string>& keys, const v1::Simulation& before,
                         bool continues) {
  if (std::exchange(last_keys_, keys) == keys && continues) return;
  redo_.clear();
  undo_.push_back(Capture(keys, before));
  if (undo_.size() > kMostEntries) undo_.pop_front();
}

std::optional<v1::ParameterChange> EditHistory::Undo(const v1::Model& model,
                                                     const v1::Simulation& present) {
  return Move(undo_, redo_, model, present);
}

std::optional<v1::ParameterChange> EditHistory::Redo(const v1::Model& model,
                                                     const v1::Simulation& present) {
  return Move(redo_, undo_, model, present);
}

EditHistory::Entry EditHistory::Capture(const std::vector<std::string>& keys,
                                        const v1::Simulation& simulation) {
  Entry entry;
  for (const std::string& key : keys) {
    if (simulation.params().contains(key)) entry.values[key] = simulation.params().at(key);
  }
  if (entry.values.size() == simulation.params().size()) {
    entry.preset = simulation.preset().empty() ? "default" : simulation.preset();
  }
  return entry;
}

bool EditHistory::AnyApplies(const Stack& stack, const v1::Simulation& present) {
  return std::ranges::any_of(stack, [&](const Entry& entry) {
    return std::ranges::any_of(entry.values,
                               [&](const auto& value) { return Differs(value, present); });
  });
}

std::optional<v1::ParameterChange> EditHistory::Move(Stack& from, Stack& to, const v1::Model& model,
                                                     const v1::Simulation& present) {
  last_keys_.clear();
  if (!AnyApplies(from, present)) return std::nullopt;
  for (;;) {
    const Entry entry = std::move(from.back());
    from.pop_back();
    v1::ParameterChange change;
    change.set_preset(entry.preset);
    std::vector<std::string> keys;
    bool applies = false;
    for (const auto& value : entry.values) {
      keys.push_back(value.first);
      (*change.mutable_params())[value.first] = value.second;
      if (!Differs(value, present)) continue;
      applies = true;
      if (NeedsReset(model, value.first)) change.set_reset(true);
    }
    if (!applies) continue;
    to.push_back(Capture(keys, present));
    return change;
  }
}

}  // namespace throng::viewer
