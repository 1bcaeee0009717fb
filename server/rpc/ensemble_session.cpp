#include "server/rpc/ensemble_session.h"

#include <exception>
#include <tuple>
#include <utility>

#include "server/runtime/weak.h"

namespace throng::rpc {
namespace {

constexpr std::size_t kResponseBytes = 256 << 10;
// With this many responses unsent, no more steps are begun.
constexpr std::size_t kMostUnsent = 16;
constexpr Seconds kProgressInterval{1};

}  // namespace

// What a worker does between two visits to the GPU thread.
struct EnsembleSession::Job {
  void Run() {
    for (const Seconds busy : finished) {
      ensemble->Read(busy, [this](v1::RunReport report) { Add(std::move(report)); });
    }
    if (reports_progress || filling.reports_size() > 0) Close();
    try {
      if (records && ensemble->can_record()) commands.emplace(ensemble->Record(may_wait));
    } catch (const engine::NoRoom& no_room) {
      lack = no_room.bytes();
    }
  }

  void Add(v1::RunReport report) {
    const std::size_t bytes = report.ByteSizeLong();
    if (filled > 0 && filled + bytes > kResponseBytes) Close();
    *filling.add_reports() = std::move(report);
    filled += bytes;
  }

  void Close() {
    *filling.mutable_progress() = ensemble->progress();
    responses.push_back(std::exchange(filling, {}).SerializeAsString());
    filled = 0;
  }

  std::shared_ptr<ensemble::Ensemble> ensemble;
  std::vector<Seconds> finished;
  bool records = false;
  bool may_wait = false;
  bool reports_progress = false;

  v1::RunEnsembleResponse filling;
  std::size_t filled = 0;
  std::vector<std::string> responses;
  std::optional<gpu::CommandList> commands;
  // The device memory that must be freed before the next run can begin.
  std::optional<std::uint64_t> lack;
};

EnsembleSession::EnsembleSession(engine::Scheduler& scheduler, Workers& workers,
                                 std::shared_ptr<ensemble::Ensemble> ensemble,
                                 std::uint64_t upload_bytes, bool resumable)
    : scheduler_(scheduler),
      workers_(workers),
      lane_(scheduler.thread().OpenLane()),
      ensemble_(std::move(ensemble)),
      upload_bytes_(upload_bytes),
      responses_("responses", resumable) {
  v1::RunEnsembleResponse first;
  *first.mutable_header() = ensemble_->header();
  responses_.Add(first.SerializeAsString());
}

EnsembleSession::~EnsembleSession() {
  if (const auto reader = reader_.lock()) reader->End({grpc::ABORTED, "the ensemble was deleted"});
  // Thousands of runs take a while to destroy.
  if (ensemble_) workers_.Post([doomed = std::move(ensemble_)] {});
}

void EnsembleSession::SendTo(const std::shared_ptr<Reader>& reader,
                             std::uint64_t responses_received) {
  responses_.Rewind(responses_received);
  if (const auto earlier = std::exchange(reader_, reader).lock()) {
    earlier->End({grpc::ABORTED, "another call has taken over this ensemble"});
  }
  unread_since_ = Clock::time_point::max();
  Advance();
}

void EnsembleSession::Lose(const Reader& reader) {
  if (reader_.lock().get() != &reader) return;
  reader_.reset();
  unread_since_ = Clock::now();
}

void EnsembleSession::Advance() {
  if (!working_ && ensemble_ && ensemble_->done()) {
    ending_ = grpc::Status::OK;
    ensemble_.reset();
  }
  if (const auto reader = reader_.lock()) {
    while (responses_.unsent() > 0 && (ending_ || reader->backlog() == 0)) {
      v1::RunEnsembleResponse response;
      // We serialised it ourselves.
      std::ignore = response.ParseFromString(responses_.Take());
      reader->Send(std::move(response));
    }
    if (ending_) reader->End(*ending_);
  }
  if (!working_ && ensemble_) StartJob();
}

void EnsembleSession::StartJob() {
  const bool records = !reader_.expired() && responses_.unsent() < kMostUnsent;
  if (finished_.empty() && !(records && ensemble_->can_record())) return;
  working_ = true;
  const auto job =
      std::make_shared<Job>(Job{ensemble_, std::exchange(finished_, {}), records, may_wait_,
                                Clock::now() - last_response_ >= kProgressInterval});
  // The session may be deleted meanwhile, and only the GPU thread may touch it.
  const auto fail = engine::Weakly(this, &EnsembleSession::Fail);
  workers_.Post([&scheduler = scheduler_, job, fail, weak = weak_from_this()] {
    std::exception_ptr failure;
    try {
      job->Run();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    scheduler.Post(fail, [=] {
      if (failure) std::rethrow_exception(failure);
      if (const auto self = weak.lock()) self->EndJob(*job);
    });
  });
}

void EnsembleSession::EndJob(Job& job) {
  for (std::string& response : job.responses) {
    responses_.Add(std::move(response));
    last_response_ = Clock::now();
  }
  bytes_ = job.ensemble->bytes();
  may_wait_ = !job.lack || scheduler_.MakeRoom(*job.lack);
  if (job.lack) {
    // Memory is free only once the device has finished the slices that it has now.
    return Submit(gpu::CommandList(scheduler_.thread().device()), &EnsembleSession::EndWork);
  }
  if (job.commands) Submit(*job.commands, &EnsembleSession::EndRound);
  job.commands.reset();
  EndWork({});
}

void EnsembleSession::Submit(const gpu::CommandList& commands,
                             void (EnsembleSession::*then)(Seconds)) {
  lane_->Submit([&](engine::Batch& batch) {
    batch.MarkAsSteps();
    batch.CancelWhen([weak = weak_from_this()] { return weak.expired(); });
    batch.commands().Append(commands);
    // It is posted, so that the batch has let go of its resources by then.
    batch.Then([&batch, &scheduler = scheduler_, sequel = engine::Weakly(this, then),
                fail = engine::Weakly(this, &EnsembleSession::Fail)] {
      scheduler.Post(fail, [sequel, busy = batch.busy()] { sequel(busy); });
    });
  });
}

void EnsembleSession::EndRound(Seconds busy) {
  finished_.push_back(busy);
  Advance();
}

void EnsembleSession::EndWork(Seconds) {
  working_ = false;
  Advance();
}

void EnsembleSession::Fail(const std::exception& failure) {
  if (!ending_) ending_ = StatusOf(failure);
  ensemble_.reset();
  bytes_ = 0;
  Advance();
}

}  // namespace throng::rpc
