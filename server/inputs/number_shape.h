#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/manifest/parameters.h"
#include "server/manifest/state_schema.h"
#include "throng/v1/checkpoint.pb.h"

namespace throng::engine {

// How the shape of a file of numbers answers to the sizes of the table or grid that it fills.
class NumberShape {
 public:
  // Throws Error if no values of the parameters could make it fit. Both must outlive it.
  NumberShape(const model::StateArray& array, const v1::GivenInput& file);

  // The values that it gives to sizes that are just an int parameter.
  model::Values Sizes(const v1::Model& model) const;
  // Throws Error unless it fits.
  void Check(const model::Parameters& parameters) const;

 private:
  // The product of these size expressions must be the length.
  struct Axis {
    std::vector<std::string> sizes;
    std::uint64_t length;
  };

  void MatchTable(std::vector<std::uint64_t> shape);
  void MatchGrid(std::vector<std::uint64_t> shape);
  Error Misfit(const std::string& need) const;

  const model::StateArray& array_;
  const v1::GivenInput& file_;
  std::uint32_t channels_;
  std::vector<Axis> axes_;
};

}  // namespace throng::engine
