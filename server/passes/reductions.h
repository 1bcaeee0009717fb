#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/passes/survey.h"

namespace throng::engine {

using Stats = google::protobuf::Map<std::string, double>;

// Measures a model's stats and its state hash, by reductions that ignore storage order.
class Reductions {
 public:
  // `used_in_steps` says whether the rules read the stats.
  Reductions(const model::Compiler& compiler, const ResourceNames& used_in_steps);

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // Readies the stats that the rules read. They follow from the state, and so need no saving.
  void BeginStep(const PassContext& context) const;

  // Call the result once the command list has run. That of the stats needs this object still, and
  // throws Error if the driver cut off a loop of a stat, or of a pass before it.
  std::function<Stats()> MeasureStats(const PassContext& context) const;
  std::function<std::string()> MeasureHash(const PassContext& context) const;

 private:
  struct HashTerm {
    Reduction reduction;
    // A bool parameter without which it is left out.
    std::string when;
  };
  // The stats that rules read, and the kernel that makes floats of their totals.
  struct Feedback {
    Survey survey;
    gpu::Kernel figures;
  };

  const model::Definition& definition_;
  std::vector<std::string> keys_;
  Survey survey_;
  std::optional<Feedback> feedback_;
  std::vector<HashTerm> hash_terms_;
};

}  // namespace throng::engine
