#include "server/program/pass_sequence.h"

#include <algorithm>

#include "server/passes/plain_passes.h"
#include "server/passes/primitives.h"

namespace throng::engine {
namespace {

// By Guy Steele, Doug Lea and Christine Flood (2014).
std::uint64_t SplitMix64(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

const auto& PassesOf(const v1::Manifest& manifest, Phase phase) {
  if (phase == Phase::kStart) return manifest.start();
  if (phase == Phase::kBake) return manifest.bake();
  return phase == Phase::kStep ? manifest.step() : manifest.draw();
}

std::uint32_t Runs(const v1::Pass& pass, const model::Parameters& parameters) {
  const auto is_on = [&](const std::string& name) { return parameters.IsOn(name); };
  if (!std::ranges::all_of(pass.when(), is_on)) return 0;
  if (std::ranges::any_of(pass.unless(), is_on)) return 0;
  if (pass.repeat().empty()) return 1;
  return static_cast<std::uint32_t>(std::max(0.0, parameters.Size(pass.repeat())));
}

}  // namespace

RandomKeys::RandomKeys(std::uint64_t seed, std::uint64_t step)
    : base_(SplitMix64(SplitMix64(seed) ^ step)) {}

std::uint64_t RandomKeys::operator()(std::uint64_t purpose) const {
  return SplitMix64(base_ ^ purpose);
}

std::uint64_t PurposeOf(Phase phase, std::uint64_t pass, std::uint64_t repetition) {
  return static_cast<std::uint64_t>(phase) << 48 | pass << 32 | repetition;
}

PassSequence::PassSequence(const model::Compiler& compiler, Phase phase)
    : phase_(phase), declared_(PassesOf(compiler.definition().manifest, phase)) {
  const bool baking = phase == Phase::kBake;
  const auto kind =
      baking || phase == Phase::kDraw ? model::ShaderKind::kDraw : model::ShaderKind::kRules;
  for (const v1::Pass& pass : declared_) {
    const PassSource source{compiler, pass, kind};
    passes_.push_back(baking ? MakeBakePass(source) : MakePass(source));
  }
}

void PassSequence::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const auto& pass : passes_) pass->Declare(sizes, layout);
}

void PassSequence::Record(PassContext context,
                          const std::function<std::uint64_t(std::uint64_t)>& key_of,
                          const std::function<void()>& after_each) const {
  // A sort draws no numbers and takes no place in the count, so adding one changes no result.
  std::uint64_t counted = 0;
  for (int i = 0; i < declared_.size(); ++i) {
    const bool skipped = context.first_new_slot && declared_[i].over() != context.sizes.set.name;
    const std::uint32_t runs = skipped ? 0 : Runs(declared_[i], context.sizes.parameters);
    for (std::uint32_t run = 0; run < runs; ++run) {
      context.constants.random_key = key_of(PurposeOf(phase_, counted, run));
      context.constants.repetition = run;
      passes_[i]->Record(context);
      if (after_each) after_each();
    }
    if (!declared_[i].function().empty()) ++counted;
  }
}

}  // namespace throng::engine
