#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/logic/parameters.h"

namespace throng::viewer {

// Undo and redo of one user's parameter changes. An entry holds only the values to go back to, so
// it also suits a preset or a mutation, whose outcome the server decides, and it leaves alone the
// parameters that only other clients have changed.
class EditHistory {
 public:
  // Call it before the change. One that `continues` a gesture joins the last, if that had its keys.
  void Record(const std::vector<std::string>& keys, const v1::Simulation& before, bool continues);

  bool CanUndo(const v1::Simulation& present) const { return AnyApplies(undo_, present); }
  bool CanRedo(const v1::Simulation& present) const { return AnyApplies(redo_, present); }
  // Each returns the change to make, if there is one. Entries that would change nothing, such as
  // that of a refused edit, are passed over.
  std::optional<v1::ParameterChange> Undo(const v1::Model& model, const v1::Simulation& present);
  std::optional<v1::ParameterChange> Redo(const v1::Model& model, const v1::Simulation& present);

 private:
  struct Entry {
    Values values;
    // Set if the entry has every parameter.
    std::string preset;
  };
  using Stack = std::deque<Entry>;

  static Entry Capture(const std::vector<std::string>& keys, const v1::Simulation& simulation);
  static bool AnyApplies(const Stack& stack, const v1::Simulation& present);
  std::optional<v1::ParameterChange> Move(Stack& from, Stack& to, const v1::Model& model,
                                          const v1::Simulation& present);

  Stack undo_;
  Stack redo_;
  std::vector<std::string> last_keys_;
};

}  // namespace throng::viewer
