#pragma once

#include <functional>
#include <memory>
#include <string>

#include "throng/v1/service.pb.h"

namespace throng::client {

class Connection;

// One Watch call. No method waits for the network.
class WatchStream {
 public:
  // Why a stream is over.
  struct Ending {
    // Whether the simulation does not exist, or no longer does.
    bool simulation_gone = false;
    // One line, fit to show to a user.
    std::string reason;
  };

  // Both run on the stream's own thread, and never once the destructor has returned.
  struct Handlers {
    // Gets each response in order. An exception ends the stream, with its what() as the reason.
    std::function<void(const v1::WatchResponse&)> on_response;
    // Comes last, unless it is the destructor that ends the stream.
    std::function<void(const Ending&)> on_end;
  };

  // The connection must outlive the stream.
  WatchStream(const Connection& connection, const std::string& simulation, const v1::View& view,
              Handlers handlers);
  ~WatchStream();

  // Queues a request behind the earlier ones. Does nothing after the end. Any thread may call it.
  void Send(v1::WatchRequest request);

 private:
  class Call;
  std::unique_ptr<Call> call_;
};

}  // namespace throng::client
