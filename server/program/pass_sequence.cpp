#include "server/program/pass_sequence.h"

#include <algorithm>

#include "server/passes/claims.h"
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
    : definition_(compiler.definition()), phase_(phase) {
  std::uint64_t number = 0;
  for (const v1::Pass& declared : PassesOf(definition_.manifest, phase)) {
    Entry& entry = entries_.emplace_back(Entry{&declared});
    for (const v1::Pass* member : model::MembersOf(declared)) {
      const PassSource source{compiler, *member, phase};
      entry.members.push_back({member, &source.set(), number, MakePass(source)});
      used_.insert(source.used.begin(), source.used.end());
      // A sort draws no numbers and takes no place in the count, so adding one changes no result.
      if (!member->function().empty()) ++number;
    }
  }
}

void PassSequence::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const Entry& entry : entries_) {
    for (const Member& member : entry.members) member.pass->Declare(sizes.For(*member.set), layout);
  }
}

void PassSequence::Record(const PassContext& context,
                          const std::function<std::uint64_t(std::uint64_t)>& key_of,
                          const std::function<void()>& after_each, std::string_view only) const {
  const model::Parameters& parameters = context.sizes.parameters;
  const auto record = [&](const Member& member, std::uint32_t round) {
    if (!only.empty() && member.declared->over() != only) return;
    PassContext own = context.For(*member.set);
    const std::uint32_t runs = Runs(*member.declared, parameters);
    for (std::uint32_t run = round * runs; run < (round + 1) * runs; ++run) {
      own.constants.random_key = key_of(PurposeOf(phase_, member.number, run));
      own.constants.repetition = run;
      member.pass->Record(own);
      if (after_each) after_each();
    }
  };
  if (phase_ == Phase::kStart || phase_ == Phase::kStep) ForgetClaims(definition_, context);
  for (const Entry& entry : entries_) {
    const bool group = !entry.declared->passes().empty();
    const std::uint32_t rounds = group ? Runs(*entry.declared, parameters) : 1;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      for (const Member& member : entry.members) record(member, round);
    }
  }
}

}  // namespace throng::engine
