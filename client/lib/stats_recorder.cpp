#include "client/lib/stats_recorder.h"

#include <stdexcept>
#include <utility>

namespace throng::client {
namespace {

v1::StreamStatsRequest MakeRequest(const std::string& simulation, std::uint64_t every) {
  auto request = Named<v1::StreamStatsRequest>(simulation);
  request.set_every(every);
  return request;
}

}  // namespace

StatsRecorder::StatsRecorder(const Remote& remote, const std::string& simulation,
                             std::uint64_t steps, std::uint64_t every, StatsCsvWriter& writer)
    : writer_(writer), stream_(remote, &Stub::StreamStats, MakeRequest(simulation, every)) {
  const v1::StatsRow first = Receive().rows(0);
  WriteRow(first.step(), first.stats());
  last_step_ = first.step() + steps;
  recording_ =
      std::async(std::launch::async, &StatsRecorder::RecordUntil, this, last_step_ - steps % every);
}

// Destroying `recording_` then waits for its thread.
StatsRecorder::~StatsRecorder() { stream_.Cancel(); }

void StatsRecorder::Finish(const v1::Simulation& last) {
  if (last.step() != last_step_) {
    throw std::runtime_error(
        "another client stepped or reset the simulation while it was recorded");
  }
  recording_.get();
  if (written_step_ != last.step()) WriteRow(last.step(), last.stats());
}

v1::StreamStatsResponse StatsRecorder::Receive() {
  auto response = stream_.Next();
  if (!response || response->rows().empty()) throw std::runtime_error("the stats ended early");
  return *std::move(response);
}

void StatsRecorder::RecordUntil(std::uint64_t step) {
  try {
    while (written_step_ < step) {
      const v1::StreamStatsResponse response = Receive();
      for (const v1::StatsRow& row : response.rows()) WriteRow(row.step(), row.stats());
    }
  } catch (...) {
    // The simulation would wait for ever for a reader that has stopped reading.
    stream_.Cancel();
    throw;
  }
}

void StatsRecorder::WriteRow(std::uint64_t step,
                             const google::protobuf::Map<std::string, double>& stats) {
  writer_.Append(step, stats);
  written_step_ = step;
}

}  // namespace throng::client
