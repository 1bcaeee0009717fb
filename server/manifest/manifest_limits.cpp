#include "server/manifest/manifest_limits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/manifest/darkroom.h"
#include "server/manifest/state_schema.h"

namespace throng::model {
namespace {

constexpr int kMostSpecies = 32;
constexpr int kMostKinds = 16;
// 16 bytes each, in the 64 KiB that a uniform block can have.
constexpr int kMostValues = 4096;
constexpr int kMostEntries = 256;
constexpr int kMostPasses = 64;
constexpr int kMostRuns = 1000;
constexpr double kMostAgents = 1 << 28;

void AtMost(double count, int limit, std::string_view what) {
  if (!(count <= limit)) throw Invalid("a model can have {} {}, not {}", limit, what, count);
}

template <typename Entries>
double KeyCount(const v1::Model& model, const Entries& entries) {
  double count = 0;
  for (const auto& entry : entries)
    count += std::pow(model.species_size(), static_cast<int>(entry.per()));
  return count;
}

double Greatest(const v1::Model& model, std::string_view expression) {
  double sum = 0;
  for (const std::string_view term : Split(expression, '+')) {
    double product = 1;
    for (const std::string_view factor : Split(term, '*')) {
      const v1::Parameter* parameter = FindNamed(model.parameters(), factor);
      const bool number = parameter && parameter->max_size() == 1;
      product *= number ? std::max(parameter->max(0), -parameter->min(0)) *
                              KeyCount(model, std::array{*parameter})
                        : std::abs(ParseNumber(factor).value_or(0));
    }
    sum += product;
  }
  return sum;
}

}  // namespace

void CheckCounts(const v1::Manifest& manifest) {
  const v1::Model& model = manifest.model();
  AtMost(model.species_size(), kMostSpecies, "species");
  AtMost(model.kinds_size(), kMostKinds, "kinds");
  AtMost(model.links_size(), kMostKinds, "sets of links");
  AtMost(manifest.claims_size(), kMostKinds, "claims");
  const int darkroom = DarkroomParameters().parameters_size();
  AtMost(model.parameters_size() - darkroom, kMostEntries, "parameters");
  AtMost(KeyCount(model, model.parameters()) - darkroom, kMostValues, "parameter values");
  AtMost(KeyCount(model, model.stats()), kMostEntries, "stats");
  int fields = 0;
  for (const v1::AgentKind& kind : model.kinds()) fields += kind.fields_size();
  for (const v1::LinkSet& links : model.links()) fields += links.fields_size();
  AtMost(fields + model.grids_size() + manifest.model().tables_size() + manifest.textures_size(),
         kMostEntries, "fields, grids, tables and textures");
  AtMost(model.presets_size() + model.benchmarks_size() + model.tools_size() +
             model.targets_size() + model.inputs_size(),
         kMostEntries, "presets, benchmarks, tools, targets and inputs");
  AtMost(static_cast<double>(std::ssize(AllPasses(manifest)) + manifest.bake_size()), kMostPasses,
         "passes");
}

void CheckRange(const v1::Parameter& parameter) {
  const bool whole = parameter.type() == v1::Parameter::TYPE_INT;
  const double widest = whole ? double{std::numeric_limits<std::int32_t>::max()}
                              : double{std::numeric_limits<float>::max()};
  for (int i = 0; i < parameter.min_size(); ++i) {
    if (parameter.min(i) > parameter.max(i)) throw Invalid("'min' must not be above 'max'");
    if (!(parameter.min(i) >= -widest && parameter.max(i) <= widest)) {
      throw Invalid("'min' and 'max' must be within {:.10g} of 0", widest);
    }
  }
}

void CheckAgentCount(const v1::Parameter& parameter) {
  if (parameter.type() != v1::Parameter::TYPE_INT || parameter.per() ||
      parameter.kind() != v1::Parameter::KIND_SIMULATION || parameter.min(0) < 0 ||
      parameter.max(0) > kMostAgents) {
    throw Invalid("'{}' must be one int between 0 and {}", parameter.name(), kMostAgents);
  }
}

void CheckLength(const v1::Field& field) {
  if (field.length() <= kLongestField) return;
  throw Invalid("a field's 'length' can be {}, not {}; use a table for more", kLongestField,
                field.length());
}

// Each run is recorded on the thread that all simulations share.
void CheckRuns(const v1::Model& model, const std::vector<std::string>& factors) {
  double runs = 1;
  for (const std::string& factor : factors) runs *= factor.empty() ? 1 : Greatest(model, factor);
  if (runs <= kMostRuns) return;
  throw Invalid(
      "the pass could run {} times in a step, and the limit is {}; lower the 'max' of its 'repeat' "
      "or 'cycles'",
      runs, kMostRuns);
}

}  // namespace throng::model
