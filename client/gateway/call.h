#pragma once

#include <grpcpp/generic/generic_stub.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "client/gateway/call_queue.h"
#include "client/lib/channel.h"
#include "client/lib/connection.h"
#include "throng/v1/relay.pb.h"

namespace throng::gateway {

// One call to the server, whose messages it does not look into. On the wire every kind of method is
// a stream in both directions. It lives until gRPC has done with it.
class Call : public std::enable_shared_from_this<Call> {
 public:
  // None of these is called after Cancel, or from within a method of Call.
  struct Listener {
    // No more is read until `passed_on` has been called.
    std::function<void(std::string response, std::function<void()> passed_on)> on_response;
    // Answers a Write with `confirm`.
    std::function<void()> on_taken;
    std::function<void(const v1::RelayResponse::Ending&)> on_end;
  };

  Call(std::shared_ptr<const client::Connection> connection, client::Window window,
       std::string path, CallQueue& queue, Listener listener);

  void Start();
  // Requests wait here until the server takes them. Those after EndWrites are ignored.
  void Write(const std::string& request, bool confirm);
  void EndWrites();
  // Allows this many more reads. It takes one to learn that the call has ended.
  void AddCredit(std::uint32_t credit);
  void Cancel();

  std::size_t queued_requests() const { return requests_.size(); }
  std::size_t queued_bytes() const { return queued_bytes_; }

 private:
  struct Request {
    grpc::ByteBuffer bytes;
    bool confirm;
  };

  // A tag that leads to that method, unless the call is cancelled first.
  void* Then(void (Call::*next)(bool ok));

  void Open(bool ok);
  void OnOpened(bool ok);
  void WriteNext();
  void OnWritten(bool ok);
  void ReadNext();
  void OnRead(bool ok);
  void OnFinished(bool ok);
  void Explain();

  std::shared_ptr<const client::Connection> connection_;
  std::shared_ptr<grpc::Channel> channel_;
  std::string path_;
  CallQueue& queue_;
  Listener listener_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool cancelled_ = false;

  // gRPC takes one write and one read at a time, and neither until the call is open.
  bool may_write_ = false;
  bool may_read_ = false;

  std::deque<Request> requests_;
  std::size_t queued_bytes_ = 0;
  bool writes_ended_ = false;

  std::uint64_t credit_ = 0;
  grpc::ByteBuffer response_;
  grpc::Status status_;
  v1::RelayResponse::Ending ending_;
};

}  // namespace throng::gateway
