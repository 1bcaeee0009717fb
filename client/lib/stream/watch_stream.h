#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "client/lib/stream/frame_decoder.h"
#include "throng/v1/watch.pb.h"

namespace throng::client {

class Connection;

// Watches one simulation. No method waits for the network, and any thread may call them.
class WatchStream {
 public:
  // Why a stream is over.
  struct Ending {
    // Whether the simulation does not exist, or no longer does.
    bool simulation_gone = false;
    // Whether the server has no such call, so that it is no use to try again.
    bool call_missing = false;
    // One line, fit to show to a user.
    std::string reason;
  };

  // They run on the stream's own threads, and never once the destructor has returned. An exception
  // from on_response or on_picture ends the stream, with its what() as the reason.
  struct Handlers {
    // Gets each response in order.
    std::function<void(const v1::WatchResponse&)> on_response;
    // If set, frames are decoded and come here instead, on a second thread, so that they hold up no
    // other response. Call Acknowledge once a picture is shown.
    std::function<void(Picture)> on_picture;
    // If set, the stream outlasts the loss of its server. This is told why, once for each outage.
    // The stream then starts afresh with the latest view as soon as the server is back, beginning
    // with a `simulation`. Commands sent in between are dropped.
    std::function<void(const std::string&)> on_outage;
    // Comes last, unless it is the destructor that ends the stream.
    std::function<void(const Ending&)> on_end;
  };

  // The connection must outlive the stream.
  WatchStream(const Connection& connection, const std::string& simulation, const v1::View& view,
              Handlers handlers);
  ~WatchStream();

  // Queues a request behind the earlier ones. Does nothing after the end.
  void Send(v1::WatchRequest request);
  // Tells the server that this picture and all before it are dealt with, and how long that took.
  void Acknowledge(const Picture& picture);

 private:
  class Call;

  void Run();
  // Waits a moment and replaces the call. Returns false if the stream is being destroyed.
  bool Redial();

  const Connection& connection_;
  const Handlers handlers_;

  std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  v1::WatchRequest opening_;
  // Only the stream's thread replaces it.
  std::unique_ptr<Call> call_;

  std::thread thread_;
};

}  // namespace throng::client
