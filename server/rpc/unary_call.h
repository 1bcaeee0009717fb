#pragma once

#include <grpcpp/support/server_callback.h>

#include <atomic>
#include <functional>
#include <utility>
#include <variant>

#include "server/rpc/status.h"
#include "server/runtime/scheduler.h"

namespace throng::rpc {

// A unary call in progress. Its request and response live until it is finished.
class UnaryCall : public grpc::ServerUnaryReactor {
 public:
  explicit UnaryCall(engine::Scheduler& scheduler) : scheduler_(scheduler) {}

  OnFailure Refuse() {
    return [this](const std::exception& failure) { Finish(StatusOf(failure)); };
  }

  // A reply that passes its result to `fill`, and finishes the call.
  template <typename Result, typename Fill>
  Reply<Result> Answer(Fill fill) {
    const auto succeed = [this, fill](Result result) {
      fill(std::move(result));
      Finish(grpc::Status::OK);
    };
    return {succeed, Refuse()};
  }

  template <typename Response>
  Reply<v1::Simulation> AnswerWithSimulation(Response* response) {
    return Answer<v1::Simulation>(
        [response](v1::Simulation result) { *response->mutable_simulation() = std::move(result); });
  }

  Reply<std::monostate> AnswerWithNothing() {
    return Answer<std::monostate>([](std::monostate) {});
  }

  std::function<bool()> Cancelled() const {
    return [this] { return cancelled_.load(); };
  }

 private:
  void OnCancel() override {
    cancelled_ = true;
    scheduler_.Wake();
  }
  void OnDone() override { delete this; }

  engine::Scheduler& scheduler_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace throng::rpc
