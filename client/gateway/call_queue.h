#pragma once

#include <grpcpp/completion_queue.h>

#include <functional>
#include <thread>

#include "client/gateway/networking.h"

namespace throng::gateway {

// Brings what gRPC has finished to the gateway's thread, so that nothing else needs a lock. gRPC's
// own callbacks would not do: in Debian's version their threads sleep for 100 ms at a time.
class CallQueue {
 public:
  explicit CallQueue(asio::io_context& io);
  // Every operation must have finished.
  ~CallQueue();

  grpc::CompletionQueue* completions() { return &completions_; }
  // For one operation on that queue. The io_context runs until `done` has been told of its success.
  void* Tag(std::function<void(bool ok)> done);
  // Runs `work`, which may block, on another thread, and then `done` on the gateway's.
  void Offload(std::function<void()> work, std::function<void()> done);

 private:
  void Deliver();

  asio::io_context& io_;
  grpc::CompletionQueue completions_;
  asio::thread_pool helper_{1};
  std::jthread deliverer_;
};

}  // namespace throng::gateway
