#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "client/lib/frame_decoder.h"
#include "client/viewer/server_calls.h"
#include "throng/v1/scene.pb.h"

namespace throng::v1 {
class WatchResponse;
}

namespace throng::viewer {

// The window's link to a server, and to the one simulation there that it shows. It lives on the
// interface thread and never makes that thread wait: results come later, through the listener.
class Remote {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    // Another simulation is about to be shown. Must call SetView with a view that suits it.
    virtual void OnJoined(const v1::Model& model) = 0;
    // Its parameters include the edits that are still on their way.
    virtual void OnSimulation(const v1::Simulation& simulation) = 0;
    // Call Acknowledge once it is on the screen.
    virtual void OnPicture(std::shared_ptr<const client::Picture> picture) = 0;
    virtual void OnStats(const v1::StatsRow& row) = 0;
    virtual void OnListing(const std::vector<v1::Simulation>& simulations) = 0;
    // A request had no effect.
    virtual void OnRefused(const std::string& reason) = 0;
    // No more pictures will come until the next OnJoined.
    virtual void OnLost(bool deleted, const std::string& reason) = 0;
  };

  Remote(const client::Connection& connection, Listener& listener);
  ~Remote();

  const std::string& address() const { return calls_.address(); }

  // Shows a simulation. One that this object created is paused while it is not shown.
  void Join(const std::string& simulation);
  // Shows a simulation of the model. If there is none, creates one from the preset and plays it.
  void JoinModel(const std::string& model, const std::string& preset);

  void SetView(const v1::View& view);
  void Acknowledge(uint64_t sequence);

  void SetParameters(const v1::ParameterChange& change);
  void SetPointer(const v1::Pointer& pointer);
  void Reset();
  void Play(double rate);
  void Pause();
  void Step();
  void Mutate();

 private:
  class Feed;

  // Runs on the worker after all earlier jobs. What it throws goes to OnRefused.
  void Enqueue(std::function<void()> job);
  void Poll();

  // These run on the worker.
  void SwitchTo(const std::string& name);
  void ParkIfOwn(const std::string& name);
  void Reply(std::function<void()> reply);

  void Open(const v1::Simulation& simulation, const v1::Model& model);
  void Receive(const v1::WatchResponse& response);
  void Send(const v1::Command& command);

  Listener& listener_;
  QObject inbox_;
  QTimer poll_timer_;
  bool polling_ = false;
  v1::View view_;
  v1::Simulation simulation_;  // As the server last told it.
  std::unique_ptr<Feed> feed_;

  // Only the worker touches these.
  ServerCalls calls_;
  std::string joined_;
  std::set<std::string> created_;
  std::set<std::string> parked_;

  QThreadPool worker_;
};

}  // namespace throng::viewer
