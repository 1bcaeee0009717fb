#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "server/ensemble/ensemble.h"
#include "tests/server/harness.h"

// Runs ensembles without a server.
namespace throng::test {

inline v1::EnsembleRun RunOf(std::uint64_t seed, const std::string& params = "") {
  v1::EnsembleRun run;
  run.set_seed(seed);
  *run.mutable_params() = ParseValues(params);
  return run;
}

struct EnsembleResults {
  // Joins each run's reports.
  void Add(const v1::RunReport& report) {
    if (report.run() >= runs.size()) runs.resize(report.run() + 1);
    runs[report.run()].MergeFrom(report);
  }

  // In place of the hash of one that failed stands the reason.
  std::vector<std::string> Hashes() const {
    std::vector<std::string> hashes(runs.size());
    std::ranges::transform(runs, hashes.begin(),
                           [](const v1::RunReport& run) { return run.hash() + run.failure(); });
    return hashes;
  }

  std::uint32_t LargestBatch() const {
    return std::ranges::max(progress, {}, &v1::EnsembleProgress::batch_size).batch_size();
  }

  std::vector<v1::RunReport> runs;
  // After each round.
  std::vector<v1::EnsembleProgress> progress;
};

inline EnsembleResults RunEnsemble(const std::shared_ptr<const engine::Program>& program,
                                   const v1::Ensemble& settings,
                                   const std::vector<v1::EnsembleRun>& runs, bool sliced = false) {
  ensemble::RunList list;
  for (const v1::EnsembleRun& run : runs) list.Add(run);
  ensemble::Ensemble ensemble(program, settings, std::move(list));
  EnsembleResults results;
  // As on a server, it records as far ahead as it will.
  for (std::deque<gpu::CommandList> lists; !ensemble.done(); lists.pop_front()) {
    while (ensemble.can_record()) lists.push_back(ensemble.Record(/*may_wait=*/false));
    RunOnDevice(lists.front(), sliced);
    ensemble.Read(Seconds(0.001), [&](const v1::RunReport& report) { results.Add(report); });
    results.progress.push_back(ensemble.progress());
  }
  return results;
}

}  // namespace throng::test
