#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/link/calls.h"
#include "client/viewer/link/job.h"
#include "client/viewer/link/listeners.h"
#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/simulation_stream.h"
#include "client/viewer/logic/opening.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/view.pb.h"

namespace throng::viewer {

class SimulationListener {
 public:
  virtual ~SimulationListener() = default;
  // live(), steerable() or trouble() may have changed. Every change of the connection's status
  // comes here too.
  virtual void OnStatus() {}
  // A simulation is about to be shown. `again` if it is the last one, back after an outage.
  virtual void OnJoined(const v1::Model& /*model*/, bool /*again*/) {}
  // Its parameters include the edits that are still on their way.
  virtual void OnSimulation(const v1::Simulation& /*simulation*/) {}
  // The user is about to change these parameters.
  virtual void OnEdit(const std::vector<std::string>& /*keys*/) {}
  virtual void OnPicture(const std::shared_ptr<const client::Picture>& /*picture*/) {}
  virtual void OnStats(const v1::StatsRow& /*row*/) {}
};

// The one simulation that the window shows: choosing it, steering it, and getting it back after an
// outage. Like the connection, it never makes the interface thread wait.
class ShownSimulation : private ConnectionListener {
 public:
  // The connection must outlive it.
  explicit ShownSimulation(ServerConnection& connection);
  ~ShownSimulation() override;

  // The listener must last as long as events are processed.
  void Subscribe(SimulationListener* listener) { listeners_.Add(listener); }

  // Whether a simulation is being shown.
  bool live() const { return stream_ != nullptr && connection_.online(); }
  // Whether one is, and this viewer may change it.
  bool steerable() const { return live() && connection_.in_control(); }
  // Why none is though the server answers, where there is something to say.
  const std::string& trouble() const { return trouble_; }

  // These three describe the simulation that is shown, or was last.
  const v1::Model& model() const { return model_; }
  // With the edits that are still on their way, and at the step of the latest picture.
  const v1::Simulation& simulation() const { return simulation_; }
  // Null unless this viewer opened it from a file or folder.
  const Origin* origin() const;

  // Picks what to show first on a new server. `failed` hears why what the opening names cannot be
  // shown.
  void Begin(const Opening& opening = {}, OnFailure failed = {});
  // Shows a simulation. One that this viewer created is paused while it is not shown.
  void Join(const std::string& name);
  // Shows a simulation of the model, and starts one if there is none.
  void JoinModel(const std::string& model);
  // Shows the preset, in a simulation of this viewer's own unless the model is the one shown.
  void StartPreset(const std::string& model, const std::string& preset);
  // Starts a new simulation, and shows it. It plays, unless it comes from a checkpoint.
  void Open(const Opening& source, OnFailure failed = {});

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

 private:
  // A simulation that this viewer created.
  struct Own {
    std::string model;
    // Whether it is to play when it is shown.
    bool parked = true;
    std::optional<Origin> origin;
  };

  void OnConnectionStatus() override { listeners_.Tell(&SimulationListener::OnStatus); }
  void OnListing(const std::vector<v1::Simulation>& listing) override;
  void OnLeaving() override;
  void OnArrived(bool again) override;

  void Enter(const std::string& name, const std::optional<Own>& own, const OnFailure& failed = {});
  void Show(const calls::Described& found, bool again);
  void Park();
  void TakeSimulation(const v1::Simulation& simulation);
  void TakeEnd(const client::WatchStream::Ending& ending);
  void Recover();
  void GiveUp(const std::string& trouble);
  void Send(const v1::Command& command);

  ServerConnection& connection_;
  Listeners<SimulationListener> listeners_;
  std::map<std::string, Own> own_;
  v1::Model model_;
  v1::Simulation simulation_;
  v1::View view_;
  std::string trouble_;
  // Whether it was deleted, or could not be started again. Then it is waited for, and no more.
  bool given_up_ = false;
  // Whether the server lacks the call that streams, so that a simulation is not joined unasked.
  bool cannot_watch_ = false;
  std::shared_ptr<SimulationStream> stream_;
};

}  // namespace throng::viewer
