#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "client/viewer/link/job.h"
#include "client/viewer/link/listeners.h"
#include "client/viewer/link/server.h"
#include "client/viewer/link/simulation_stream.h"
#include "client/viewer/logic/destination.h"
#include "throng/v1/simulation.pb.h"
#include "throng/v1/view.pb.h"

namespace throng::viewer {

class Link;

class ConnectionListener {
 public:
  virtual ~ConnectionListener() = default;
  // state(), server() or activity() has changed.
  virtual void OnConnectionStatus() {}
  // Comes about once a second.
  virtual void OnListing(const std::vector<v1::Simulation>& /*simulations*/) {}
  // A request had no effect.
  virtual void OnRefused(const std::string& /*reason*/) {}
  // Something that the user would want to know has gone well.
  virtual void OnDone(const std::string& /*message*/) {}
  // The link is about to be replaced. A stream must be closed now, and a last job can still run.
  virtual void OnLeaving() {}
  // The new link has answered. `again` if it leads to the same destination, after an outage.
  virtual void OnArrived(bool /*again*/) {}
};

// The viewer's connection to a server: it runs jobs there, keeps the list of simulations fresh, and
// reconnects. It lives on the interface thread and never makes that thread wait: results come
// later, through callbacks and listeners.
class ServerConnection {
 public:
  enum class State {
    kOffline,
    kConnecting,
    kOnline,
    // Connected, but the server has not answered for some seconds.
    kStalled,
    kReconnecting,
  };

  ServerConnection();
  ~ServerConnection();

  // The listener must last as long as events are processed.
  void Subscribe(ConnectionListener* listener) { listeners_.Add(listener); }

  State state() const { return state_; }
  bool online() const { return state_ == State::kOnline || state_ == State::kStalled; }
  bool reconnecting() const { return state_ == State::kReconnecting; }
  // Why it is reconnecting.
  const std::string& outage() const { return outage_; }
  // Whether the server is there, and lets this viewer change things.
  bool in_control() const { return online() && !server_.watch_only; }
  // Empty until the first connection.
  const Server& server() const { return server_; }
  const std::vector<v1::Simulation>& listing() const { return listing_; }
  // The latest slow thing in progress, such as "Saving a.throng". Empty if there is none.
  std::string activity() const { return activities_.empty() ? "" : activities_.back(); }
  bool saving() const { return saves_ > 0; }

  // Leaves the present server only once the new one has answered. `failed` hears why it has not.
  void Connect(const Destination& destination, Then connected, OnFailure failed);
  // Neither function will be called.
  void CancelConnect();

  // Either what the job returns or `failed` runs, once. By default a failure goes to OnRefused.
  void Run(Lane lane, Job job, OnFailure failed = {});
  // Runs a slow job, which shows as the activity meanwhile.
  void RunAs(const std::string& activity, Job job, OnFailure failed = {});
  // Has `write` make the file at that path, and reports the outcome.
  void Save(const std::string& path, std::function<void(const client::Remote&)> write);
  // These two go to the listeners' OnRefused and OnDone.
  void ReportRefusal(const std::string& reason);
  void ReportDone(const std::string& message);

  // Renews the listing, which also finds out whether the server is there. It runs every second.
  void Poll();
  // Renews the listing for someone who has to wait for it.
  void List(Then listed, OnFailure failed);

  // Opens the one stream. While that is open, its owner says when an outage begins and ends, since
  // a stream notices both before a poll does.
  std::shared_ptr<SimulationStream> Watch(const std::string& simulation, const v1::View& view,
                                          SimulationStream::Handlers handlers);
  void MarkLost(const std::string& reason) { SetState(State::kReconnecting, reason); }
  void MarkOnline() { SetState(State::kOnline); }

  // Greets a server that is back, since it may be another one, and then runs `restore` as a job.
  // Polls and further recoveries are left out until that has ended.
  void Recover(std::function<Then(const client::Remote&, const Server&)> restore);
  bool recovering() const { return recovering_; }

 private:
  void Dial(const Destination& destination, std::function<void(Server)> connected,
            OnFailure failed);
  void Discard(std::shared_ptr<Link> link);
  void RedialIfDue();
  void TakeListing(std::vector<v1::Simulation> listing);
  void SetState(State state, const std::string& outage = {});
  void Refuse(const Failure& failure);

  Listeners<ConnectionListener> listeners_;
  State state_ = State::kOffline;
  std::string outage_;
  std::list<std::string> activities_;
  int saves_ = 0;
  Server server_;
  std::vector<v1::Simulation> listing_;
  // The latest stream, and the name of its simulation.
  std::weak_ptr<SimulationStream> stream_;
  std::string watched_;
  bool recovering_ = false;

  QTimer poll_timer_;
  // Valid while a poll is on its way.
  QElapsedTimer poll_age_;
  QElapsedTimer redial_age_;
  int redials_ = 0;
  bool dialling_ = false;
  std::stop_source dial_stop_;

  QObject inbox_;
  // Opens and closes links, both of which can take long.
  QThreadPool porters_;
  std::shared_ptr<Link> link_;
  // Grows with each link, so that answers from an earlier one are known.
  uint64_t link_number_ = 0;
};

}  // namespace throng::viewer
