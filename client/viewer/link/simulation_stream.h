#pragma once

#include <QObject>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "client/lib/stream/watch_stream.h"
#include "client/viewer/link/pending_edits.h"

namespace throng::viewer {

// One simulation's stream, brought to the interface thread. Destroying it drops its undelivered
// news as well.
class SimulationStream {
 public:
  struct Handlers {
    // With the edits that are still on their way. After an outage, it says that the stream is back.
    std::function<void(const v1::Simulation&)> on_simulation;
    std::function<void(const std::shared_ptr<const client::Picture>&)> on_picture;
    std::function<void(const v1::StatsRow&)> on_stats;
    std::function<void(const std::string& reason)> on_refused;
    std::function<void(const std::string& reason)> on_outage;
    // Only this one may destroy the stream.
    std::function<void(const client::WatchStream::Ending&)> on_end;
  };

  SimulationStream(const client::Connection& connection, const std::string& simulation,
                   const v1::View& view, Handlers handlers);

  void SetView(const v1::View& view);
  void Send(const v1::Command& command);
  void Acknowledge(const client::Picture& picture) { stream_.Acknowledge(picture); }

 private:
  client::WatchStream::Handlers Forwarders();
  void Receive(const v1::WatchResponse& response);

  const Handlers handlers_;
  v1::Simulation simulation_;  // As the server last told it.
  PendingEdits edits_;
  uint64_t command_id_ = 0;
  QObject inbox_;
  client::WatchStream stream_;  // Last, because its threads use the others.
};

}  // namespace throng::viewer
