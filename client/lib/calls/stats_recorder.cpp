#include "client/lib/calls/stats_recorder.h"

#include <future>
#include <random>
#include <stdexcept>
#include <utility>

namespace throng::client {

StatsRecorder::StatsRecorder(const v1::Simulation& start, std::uint64_t every,
                             std::function<void(const v1::StatsRow&)> take)
    : request_(Named<v1::StreamStatsRequest>(start.name())),
      first_step_(start.step()),
      take_(std::move(take)) {
  request_.set_every(every);
  request_.set_recorder(std::to_string(std::random_device()()));
}

void StatsRecorder::RecordTo(const Remote& remote, std::uint64_t step,
                             const std::function<std::uint64_t()>& advance) {
  if (!stream_) stream_.emplace(remote, &Stub::StreamStats, request_);
  std::future<void> receiving;
  const auto hang_up = [&] {
    stream_->Cancel();
    if (receiving.valid()) receiving.wait();
    stream_.reset();
  };
  std::uint64_t reached = 0;
  try {
    // The first row shows that recording has begun.
    ReceiveTo(first_step_);
    receiving = std::async(std::launch::async, &StatsRecorder::ReceiveTo, this, step);
    reached = advance();
    if (reached == step) return receiving.get();
  } catch (...) {
    hang_up();
    throw;
  }
  // The other thread may be waiting for rows that will never come.
  hang_up();
  CatchUp(remote, reached);
}

void StatsRecorder::CatchUp(const Remote& remote, std::uint64_t step) {
  RecordTo(remote, step, [step] { return step; });
}

void StatsRecorder::ReceiveTo(std::uint64_t step) {
  while (request_.rows_received() <= (step - first_step_) / request_.every()) {
    const auto response = stream_->Next();
    if (!response) throw std::runtime_error("the stats ended early");
    for (const v1::StatsRow& row : response->rows()) {
      if (row.step() != first_step_ + request_.rows_received() * request_.every()) {
        throw std::runtime_error("the simulation was reset or stepped without being recorded");
      }
      take_(row);
      request_.set_rows_received(request_.rows_received() + 1);
    }
  }
}

}  // namespace throng::client
