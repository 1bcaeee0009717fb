#pragma once

#include <QWidget>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/viewer/controls/menus.h"
#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"

namespace throng::viewer {

class Canvas;
class Notice;
class StatusBar;

// Lays out the picture and the bars, and lends them to the features.
class MainWindow : public QWidget, private ConnectionListener, private SimulationListener {
 public:
  // It starts without a server.
  MainWindow();
  ~MainWindow() override;

  const ShownSimulation& shown() const { return shown_; }

  // `failed` hears why the server has not answered, or why what the opening names cannot be shown.
  void Connect(const Destination& destination, const Opening& opening,
               const OnFailure& failed = {});
  void AskForServer();
  // Tells the features that the program is about to end, though the user has not quit it.
  void Interrupt();

 private:
  void OnStatus() override;
  void OnJoined(const v1::Model& model, bool again) override;
  void OnSimulation(const v1::Simulation& simulation) override;
  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override;
  void OnRefused(const std::string& reason) override;
  void OnDone(const std::string& message) override;
  QString StandingNotice() const;

  ServerConnection connection_;
  ShownSimulation shown_{connection_};
  Menus menus_{*this, connection_, shown_};
  Canvas* canvas_;
  Notice* notice_;
  StatusBar* status_bar_;
  std::vector<std::function<void()>> on_interruption_;
};

}  // namespace throng::viewer
