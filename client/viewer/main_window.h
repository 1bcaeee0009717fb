#pragma once

#include <QWidget>
#include <memory>
#include <string>

#include "client/viewer/controls/menus.h"
#include "client/viewer/link/session.h"

namespace throng::viewer {

class Canvas;
class Notice;
class StatusBar;

// Lays out the picture and the bars, and lends them to the features.
class MainWindow : public QWidget, private Session::Listener {
 public:
  // It starts without a server.
  MainWindow();
  ~MainWindow() override;

  Session& session() { return session_; }
  void AskForServer();

 private:
  void OnStatus() override;
  void OnJoined(const v1::Model& model, bool again) override;
  void OnSimulation(const v1::Simulation& simulation) override;
  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override;
  void OnRefused(const std::string& reason) override;
  void OnDone(const std::string& message) override;
  QString StandingNotice() const;

  Session session_;
  Menus menus_{*this, session_};
  Canvas* canvas_;
  Notice* notice_;
  StatusBar* status_bar_;
};

}  // namespace throng::viewer
