#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "server/passes/pass.h"

namespace throng::engine {

enum class Phase : std::uint64_t { kStart, kStep, kDraw, kBake };

// The keys of one step for lib/random.glsl: a chain of SplitMix64 over the seed, the step and a
// purpose, which is a number for one run of one pass.
class RandomKeys {
 public:
  RandomKeys(std::uint64_t seed, std::uint64_t step);

  std::uint64_t operator()(std::uint64_t purpose) const;

 private:
  std::uint64_t base_;
};

std::uint64_t PurposeOf(Phase phase, std::uint64_t pass, std::uint64_t repetition);

// The passes of one phase, in order.
class PassSequence {
 public:
  PassSequence(const model::Compiler& compiler, Phase phase);

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // `key_of` gives the random key for a purpose.
  void Record(PassContext context, const std::function<std::uint64_t(std::uint64_t)>& key_of,
              const std::function<void()>& after_each = nullptr) const;

 private:
  Phase phase_;
  const google::protobuf::RepeatedPtrField<v1::Pass>& declared_;
  std::vector<std::unique_ptr<Pass>> passes_;
};

}  // namespace throng::engine
