#pragma once

#include <grpcpp/support/server_callback.h>

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "server/base/reply.h"
#include "server/rpc/status.h"

namespace throng::rpc {

// The sending side of a streaming call. It hides gRPC's rules: one write at a time, Finish exactly
// once, and nothing after that. Any thread may use it, even when the call is over.
template <typename Reactor, typename Response>
class Outbox : public Reactor, public std::enable_shared_from_this<Outbox<Reactor, Response>> {
 public:
  // Makes a call that keeps itself alive until gRPC is done with it.
  template <typename Call, typename... Args>
  static std::shared_ptr<Call> Open(Args&&... args) {
    auto call = std::make_shared<Call>(std::forward<Args>(args)...);
    call->keep_alive_ = call;
    return call;
  }

  void Send(Response message) {
    const std::scoped_lock lock(mutex_);
    if (ending_) return;
    DropOutdated(message, queue_);
    queue_.push_back(std::move(message));
    Advance();
  }

  // Ends the call after the messages that are waiting.
  void End(grpc::Status status) {
    const std::scoped_lock lock(mutex_);
    if (!ending_) ending_ = std::move(status);
    Advance();
  }

  // Ends the call with the failure that it is given. It does not keep the call alive.
  OnFailure EndOnFailure() {
    return [call = this->weak_from_this()](const std::exception& failure) {
      if (const auto self = call.lock()) self->End(StatusOf(failure));
    };
  }

  // Whether nothing more can be sent.
  bool ended() const {
    const std::scoped_lock lock(mutex_);
    return ending_.has_value();
  }

  // Messages that wait for the client to read earlier ones.
  std::size_t backlog() const {
    const std::scoped_lock lock(mutex_);
    return queue_.size();
  }

 protected:
  // May remove those of the waiting messages that a new one makes pointless.
  virtual void DropOutdated(const Response&, std::deque<Response>&) {}
  // Everything so far has been written.
  virtual void OnDrained() {}
  // The call is over, however it ended.
  virtual void OnClosed() {}

  template <typename Call>
  std::shared_ptr<Call> Self() {
    return std::static_pointer_cast<Call>(this->shared_from_this());
  }

  template <typename Action>
  void UnlessEnding(Action action) {
    const std::scoped_lock lock(mutex_);
    if (!ending_) action();
  }

 private:
  void Advance() {
    if (writing_ || finished_) return;
    if (!queue_.empty()) {
      writing_ = std::move(queue_.front());
      queue_.pop_front();
      this->StartWrite(&*writing_);
    } else if (ending_) {
      finished_ = true;
      this->Finish(*ending_);
    }
  }

  void OnWriteDone(bool ok) final {
    std::unique_lock lock(mutex_);
    writing_.reset();
    if (!ok) OnCancel();
    Advance();
    if (writing_ || ending_) return;
    lock.unlock();
    OnDrained();
  }

  void OnCancel() final {
    const std::scoped_lock lock(mutex_);
    queue_.clear();
    End(grpc::Status::CANCELLED);
  }

  void OnDone() final {
    OnClosed();
    keep_alive_.reset();
  }

  mutable std::recursive_mutex mutex_;
  std::deque<Response> queue_;
  std::optional<Response> writing_;
  std::optional<grpc::Status> ending_;
  bool finished_ = false;
  std::shared_ptr<Outbox> keep_alive_;
};

template <typename Response>
using WriteOutbox = Outbox<grpc::ServerWriteReactor<Response>, Response>;

}  // namespace throng::rpc
