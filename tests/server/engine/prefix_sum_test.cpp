// The prefix sum against the standard library's.

#include "server/passes/prefix_sum.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

using Words = std::vector<std::uint32_t>;

// The words, once the first `length` of them have been scanned.
Words ScannedOnDevice(const Sim& sim, const engine::PrefixSum& prefix_sum, const Words& words,
                      std::uint32_t length) {
  engine::Storage storage;
  gpu::Buffer result;
  sim.Run([&](gpu::CommandList& commands) {
    const engine::PassContext context = sim.simulation().ContextFor(commands);
    engine::Layout layout = {{"words", context.sizes.Array(v1::DATA_TYPE_UINT, words.size())}};
    engine::PrefixSum::Declare(context.sizes, length, layout);
    storage.Fit(commands.device(), {}, layout, commands);
    storage.Borrow(context.state);
    const gpu::Buffer upload(commands.device(), 4 * words.size(), gpu::Memory::kReadback);
    std::ranges::copy(std::as_bytes(std::span(words)), upload.contents().begin());
    commands.Copy(upload, storage.buffer("words"));
    prefix_sum.Record({commands, context.sizes, storage, storage}, "words", length);
    result = commands.Read(storage.buffer("words"));
  });
  const auto scanned = result.contents<std::uint32_t>();
  return {scanned.begin(), scanned.end()};
}

TEST(PrefixSum, MatchesTheStandardScanAndLeavesTheRestAlone) {
  for (Machine* machine : {&DefaultMachine(), &MachineWith(8, true)}) {
    const auto program = machine->library.Compile("vicsek");
    const engine::PrefixSum prefix_sum(program->compiler);
    const Sim sim(program, "agents=1");
    // Parts of four entries, the edges of a block, and blocks of more than one round.
    for (const std::uint32_t length : {1, 6, 1023, 1024, 1025, 300'002, 1'100'003}) {
      Words words(length + 5);
      std::generate(words.begin(), words.end(), std::minstd_rand(length));
      const Words scanned = ScannedOnDevice(sim, prefix_sum, words, length);
      Words expected = words;
      std::exclusive_scan(words.begin(), words.begin() + length, expected.begin(), 0U);
      EXPECT_TRUE(scanned == expected) << length;
    }
  }
}

}  // namespace
}  // namespace throng::test
