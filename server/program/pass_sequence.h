#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "server/passes/pass.h"

namespace throng::engine {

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

  // By the kernels that call the model's functions.
  const ResourceNames& used() const { return used_; }

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // `key_of` gives the random key for a purpose. `only` may name what the passes must be over.
  void Record(const PassContext& context, const std::function<std::uint64_t(std::uint64_t)>& key_of,
              const std::function<void()>& after_each = nullptr, std::string_view only = {}) const;

 private:
  struct Member {
    const v1::Pass* declared;
    const model::AgentSet* set;
    // What sets its random numbers apart from those of other passes.
    std::uint64_t number;
    std::unique_ptr<Pass> pass;
  };

  // A group, or a pass that stands alone.
  struct Entry {
    const v1::Pass* declared;
    std::vector<Member> members;
  };

  const model::Definition& definition_;
  Phase phase_;
  std::vector<Entry> entries_;
  ResourceNames used_;
};

}  // namespace throng::engine
