#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/ensemble/ensemble.h"
#include "server/rpc/outbox.h"
#include "server/rpc/resend_buffer.h"
#include "server/runtime/scheduler.h"
#include "throng/v1/service.pb.h"

namespace throng::rpc {

using EnsembleReactor = grpc::ServerBidiReactor<v1::RunEnsembleRequest, v1::RunEnsembleResponse>;

// Keeps an ensemble going for as long as somebody reads its reports. Workers record and read its
// rounds, one job at a time, and a lane of its own takes them to the device. Use it on the GPU
// thread.
class EnsembleSession : public std::enable_shared_from_this<EnsembleSession> {
 public:
  using Reader = Outbox<EnsembleReactor, v1::RunEnsembleResponse>;

  // Its runs and files came to `upload_bytes`. A `resumable` one may be given another reader.
  EnsembleSession(engine::Scheduler& scheduler, Workers& workers,
                  std::shared_ptr<ensemble::Ensemble> ensemble, std::uint64_t upload_bytes,
                  bool resumable);
  ~EnsembleSession();

  // Sends the reader all but the first so many responses, in place of any earlier reader. Throws
  // Error if it cannot.
  void SendTo(const std::shared_ptr<Reader>& reader, std::uint64_t responses_received);
  // Sends what the reader has room for, and does more work if that is wanted.
  void Advance();
  // That reader's call is over.
  void Lose(const Reader& reader);

  // The far future while it has a reader.
  Clock::time_point unread_since() const { return unread_since_; }
  // What it holds of the device's memory, and of uploads.
  std::uint64_t bytes() const { return bytes_; }
  std::uint64_t upload_bytes() const { return ensemble_ ? upload_bytes_ : 0; }
  // Frees the device's memory at once, where the destructor leaves that to a worker.
  void Discard() { ensemble_.reset(); }

 private:
  struct Job;

  void StartJob();
  void EndJob(Job& job);
  // `then` gets the device's time for them.
  void Submit(const gpu::CommandList& commands, void (EnsembleSession::*then)(Seconds));
  void EndRound(Seconds busy);
  void EndWork(Seconds);
  void Fail(const std::exception& failure);

  engine::Scheduler& scheduler_;
  Workers& workers_;
  std::shared_ptr<engine::Lane> lane_;
  // Only a job touches it while there is one. Null once it is over.
  std::shared_ptr<ensemble::Ensemble> ensemble_;
  std::uint64_t upload_bytes_;
  bool working_ = false;
  // False once it is known that no room can be made for a run.
  bool may_wait_ = true;
  // The device's time for each round that it has finished, and no job has read.
  std::vector<Seconds> finished_;
  std::uint64_t bytes_ = 0;

  std::weak_ptr<Reader> reader_;
  Clock::time_point unread_since_ = Clock::time_point::max();
  ResendBuffer responses_;
  Clock::time_point last_response_ = Clock::now();
  std::optional<grpc::Status> ending_;
};

}  // namespace throng::rpc
