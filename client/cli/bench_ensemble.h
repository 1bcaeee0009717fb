#pragma once

#include "client/cli/bench_trial.h"

namespace throng::cli {

// RunTrial for an ensemble of the benchmark's scene, with the seeds from 0 on.
Json RunEnsembleTrial(const Remote& remote, const Trial& trial, const BenchOptions& options);

}  // namespace throng::cli
