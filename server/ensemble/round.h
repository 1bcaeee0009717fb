#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "server/base/printable.h"
#include "server/gpu/commands.h"
#include "throng/v1/ensemble.pb.h"

namespace throng::ensemble {

// What is known of one run, and has not been sent yet.
struct Outcome {
  void Fail(const std::exception& failure) {
    if (closed) return;
    report.set_failure(Printable(failure.what()));
    report.clear_hash();
    closed = true;
  }

  std::uint32_t run = 0;
  v1::RunReport report;
  // Whether nothing more will be added.
  bool closed = false;
  // A run that is begun again has the samples of fewer steps than this already.
  std::uint64_t sampled_before = 0;
};

// Takes what the device has measured into an outcome. What it throws fails the run.
struct Reading {
  std::shared_ptr<Outcome> outcome;
  std::function<void(Outcome&)> take;
};

// Work for the device, and what to read once it has run.
struct Round {
  gpu::CommandList commands;
  std::vector<Reading> readings;
};

}  // namespace throng::ensemble
