#pragma once

#include <QWidget>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/viewer/theme.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

class QLabel;
class QToolButton;

namespace throng::viewer {

// Picks what to show: the model, the simulation and its preset.
class SceneBar : public QWidget {
 public:
  struct Actions {
    std::function<void(const std::string&)> pick_model;
    std::function<void(const std::string&)> pick_simulation;
    std::function<void(const std::string&)> pick_preset;
  };

  SceneBar(const std::vector<v1::Model>& models, const Actions& actions);

  void SetModel(const v1::Model& model);
  void SetListing(const std::vector<v1::Simulation>& simulations);
  // An empty simulation means that none is shown.
  void Show(const v1::Simulation& simulation);

 private:
  theme::Picker* model_ = new theme::Picker("Model");
  theme::Picker* preset_ = new theme::Picker("Preset");
  theme::Picker* simulation_ = new theme::Picker("Simulation");
  std::vector<std::string> listed_;
  std::string shown_;
};

// Play, pause, step, reset and rate.
class TransportBar : public QWidget {
 public:
  struct Actions {
    std::function<void(double rate)> play;
    std::function<void()> pause;
    std::function<void()> step;
    std::function<void()> reset;
  };

  explicit TransportBar(const Actions& actions);

  void Show(const v1::Simulation& simulation);

 private:
  void OfferRates(double present);
  double PickedRate() const;

  QToolButton* play_;
  theme::Picker* rate_ = new theme::Picker("Rate");
  bool playing_ = false;
  // The API sets a rate only by playing, so one picked during a pause waits in the picker, and
  // only a change of the server's own rate replaces it.
  std::optional<double> server_rate_;
};

// Says, and picks, what the mouse buttons do in the picture, and what the camera follows.
class PointerBar : public QWidget {
 public:
  struct Actions {
    // An empty tool leaves the button to the camera.
    std::function<void(Qt::MouseButton, const std::string& tool)> set_tool;
    std::function<void()> fit;
    std::function<void(const std::string& target)> follow;
  };

  explicit PointerBar(Actions actions);

  // Puts each tool on the button that it starts on.
  void SetModel(const v1::Model& model);
  // Offers the targets that the simulation has.
  void Show(const v1::Simulation& simulation);

 private:
  void Assign(Qt::MouseButton button, const std::string& tool);

  const Actions actions_;
  std::map<Qt::MouseButton, theme::Picker*> pickers_;
  std::map<std::string, QString> help_by_tool_;
  QLabel* help_;
  theme::Picker* follow_ = new theme::Picker("Follow");
  std::vector<v1::Target> targets_;
  std::vector<int> offered_counts_;
};

}  // namespace throng::viewer
