#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "server/passes/pass.h"

namespace throng::engine {

enum class Phase : std::uint64_t { kStart, kStep, kDraw, kBake };

// The key of one run of a pass for lib/random.glsl: a chain of SplitMix64 over the other arguments.
std::uint64_t RandomKey(std::uint64_t seed, std::uint64_t step, Phase phase, std::uint64_t pass,
                        std::uint64_t repetition);

// The passes of one phase, in order.
class PassSequence {
 public:
  PassSequence(const model::Compiler& compiler, Phase phase);

  void Declare(const SizeContext& sizes, Layout& layout) const;
  void Record(PassContext context, std::uint64_t seed, std::uint64_t step,
              const std::function<void()>& after_each = nullptr) const;

 private:
  Phase phase_;
  const google::protobuf::RepeatedPtrField<v1::Pass>& declared_;
  std::vector<std::unique_ptr<Pass>> passes_;
};

}  // namespace throng::engine
