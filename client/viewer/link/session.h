#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "client/viewer/link/types.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/view.pb.h"

namespace throng::viewer {

class Feed;
class Link;

// The window's dealings with a server, and with the one simulation there that it shows. It lives on
// the interface thread and never makes that thread wait: results come later, through listeners.
class Session {
 public:
  enum class State {
    kOffline,
    kConnecting,
    kOnline,
    // Connected, but the server has not answered for some seconds.
    kStalled,
    kReconnecting,
  };

  class Listener {
   public:
    virtual ~Listener() = default;
    // state(), server(), live() or activity() has changed.
    virtual void OnStatus() {}
    // A simulation is about to be shown. `again` if it is the last one, back after an outage.
    virtual void OnJoined(const v1::Model& /*model*/, bool /*again*/) {}
    // Its parameters include the edits that are still on their way.
    virtual void OnSimulation(const v1::Simulation& /*simulation*/) {}
    // The user is about to change these parameters.
    virtual void OnEdit(const std::vector<std::string>& /*keys*/) {}
    virtual void OnPicture(const std::shared_ptr<const client::Picture>& /*picture*/) {}
    virtual void OnStats(const v1::StatsRow& /*row*/) {}
    // Comes about once a second.
    virtual void OnListing(const std::vector<v1::Simulation>& /*simulations*/) {}
    // A request had no effect.
    virtual void OnRefused(const std::string& /*reason*/) {}
    // Something that the user would want to know has gone well.
    virtual void OnDone(const std::string& /*message*/) {}
    // The program is about to end, though the user has not quit it.
    virtual void OnInterrupted() {}
  };

  // Runs on a worker, and returns what the interface thread is to do next, if anything.
  using Then = std::function<void()>;
  using Job = std::function<Then(const client::Remote&)>;
  using OnFailure = std::function<void(const Failure&)>;

  Session();
  ~Session();

  // The listener must last as long as events are processed.
  void Subscribe(Listener* listener) { listeners_.push_back(listener); }

  void Interrupt() { Tell(&Listener::OnInterrupted); }

  State state() const { return state_; }
  // Empty until the first connection.
  const Server& server() const { return server_; }
  bool online() const { return state_ == State::kOnline || state_ == State::kStalled; }
  // Whether a simulation is being shown.
  bool live() const { return feed_ != nullptr && online(); }
  // Why none is, where there is something to say.
  const std::string& trouble() const { return trouble_; }
  // The latest slow thing in progress, such as "Saving a.throng". Empty if there is none.
  std::string activity() const { return activities_.empty() ? "" : activities_.back(); }
  bool saving() const { return saves_ > 0; }

  // These three describe the simulation that is shown, or was last.
  const v1::Model& model() const { return model_; }
  // With the edits that are still on their way, and at the step of the latest picture.
  const v1::Simulation& simulation() const { return simulation_; }
  // Null unless this viewer opened it from a file or folder.
  const Origin* origin() const;

  // Leaves the present server only once the new one has answered. `failed` hears why it has not, or
  // why what the opening names cannot be shown.
  void Connect(const Destination& destination, const Opening& opening, Then connected,
               OnFailure failed);
  // Neither function will be called.
  void CancelConnect();

  // Shows a simulation. One that this viewer created is paused while it is not shown.
  void Join(const std::string& name);
  // Shows a simulation of the model, and starts one if there is none.
  void JoinModel(const std::string& model);
  // Shows the preset, in a simulation of this viewer's own unless the model is the one shown.
  void StartPreset(const std::string& model, const std::string& preset);
  // Starts a new simulation, and shows it. It plays, unless it comes from a checkpoint.
  void Open(const Opening& source, OnFailure failed = {});
  void Delete(const std::string& name);

  void SetView(const v1::View& view);
  void Acknowledge(const client::Picture& picture);

  // A change of the user's, which listeners hear of first.
  void Edit(const v1::ParameterChange& change);
  void PickPreset(const std::string& preset);
  void Mutate();
  // A change that they do not hear of, such as an undo.
  void SetParameters(const v1::ParameterChange& change);
  void SetPointer(const v1::Pointer& pointer);
  void Reset(std::optional<uint64_t> seed = std::nullopt);
  void Play(double rate);
  void Pause();
  void Step();

  // Either what the job returns or `failed` runs, once. By default a failure goes to OnRefused.
  void Run(Lane lane, Job job, OnFailure failed = {});
  // Runs a slow job, which shows as the activity meanwhile.
  void RunAs(const std::string& activity, Job job, OnFailure failed = {});
  // Has `write` make the file at that path, and reports the outcome.
  void Save(const std::string& path, std::function<void(const client::Remote&)> write);

 private:
  // A simulation that this viewer created.
  struct Own {
    std::string model;
    // Whether it is to play when it is shown.
    bool parked = true;
    std::optional<Origin> origin;
  };

  // In session.cpp: the server.
  void Dial(const Destination& destination, std::function<void(Server)> connected,
            OnFailure failed);
  void Discard(std::shared_ptr<Link> link);
  void Poll();
  void RedialIfDue();
  void SetState(State state, const std::string& trouble = {});
  void Refuse(const Failure& failure);

  // In session_showing.cpp: which simulation is shown.
  void Begin(const Opening& opening, const OnFailure& failed);
  void Enter(const std::string& name, const std::optional<Own>& own, const OnFailure& failed = {});
  void Show(const Described& found, bool again);
  void ParkShown();
  void TakeListing(std::vector<v1::Simulation> listing);
  void TakeSimulation(const v1::Simulation& simulation);
  void TakeEnd(bool simulation_gone, const std::string& reason);
  void Recover();

  // In session_steering.cpp.
  void Send(const v1::Command& command);

  template <typename... Parameters, typename... Arguments>
  void Tell(void (Listener::*event)(Parameters...), const Arguments&... arguments) {
    for (Listener* listener : listeners_) (listener->*event)(arguments...);
  }

  std::vector<Listener*> listeners_;
  State state_ = State::kOffline;
  std::string trouble_;
  std::list<std::string> activities_;
  int saves_ = 0;
  Server server_;
  std::vector<v1::Simulation> listing_;
  std::map<std::string, Own> own_;

  v1::Model model_;
  v1::Simulation simulation_;
  v1::View view_;
  // Whether it was deleted, or could not be started again. Then it is waited for, and no more.
  bool given_up_ = false;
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
  std::unique_ptr<Feed> feed_;
};

}  // namespace throng::viewer
