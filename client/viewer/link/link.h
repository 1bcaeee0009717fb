#pragma once

#include <QThreadPool>
#include <array>
#include <functional>
#include <memory>
#include <stop_token>

#include "client/viewer/link/job.h"
#include "client/viewer/logic/destination.h"

namespace throng::client {
class Connection;
class PrivateServer;
}  // namespace throng::client

namespace throng::viewer {

// The connections to one server, and the threads that make blocking calls on them. Opening and
// closing one can take long, so neither is for the interface thread.
class Link {
 public:
  // Starts the private server or ssh, if the destination needs one. Throws.
  Link(const Destination& destination, const std::stop_token& stop);
  // Gives the control lane a moment to finish, and cancels all else.
  ~Link();

  // For frames and controls.
  const client::Connection& connection() const { return *connection_; }
  // For a server that does not answer: whether only a new link could reach it.
  bool IsBeyondRepair() const;

  void Enqueue(Lane lane, std::function<void(const client::Remote&)> job);

 private:
  std::unique_ptr<client::PrivateServer> private_server_;
  std::unique_ptr<client::Connection> connection_;
  // A socket of its own keeps files from delaying frames. Null for ssh, where that would take a
  // second login.
  std::unique_ptr<client::Connection> bulk_connection_;
  std::stop_source stop_;
  std::array<QThreadPool, 4> lanes_;
};

}  // namespace throng::viewer
