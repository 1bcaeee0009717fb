#pragma once

#include <QWidget>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/viewer/controls/menus.h"
#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"
#include "client/viewer/look/theme.h"
#include "client/viewer/picture/canvas.h"

class QBoxLayout;
class QLabel;

namespace throng::viewer {

// Says, and picks, what the mouse buttons do in the picture, and where the camera looks.
class PointerBar : public QWidget, private SimulationListener {
 public:
  PointerBar(const ServerConnection& connection, ShownSimulation& shown, Menus& menus,
             Canvas& canvas);

  // For other pickers, beside those for the camera.
  QBoxLayout& room() const { return *room_; }

 private:
  void OnStatus() override { setEnabled(shown_.live()); }
  // Puts each tool on the button that it starts on.
  void OnJoined(const v1::Model& model, bool again) override;
  // Offers the targets that the simulation has.
  void OnSimulation(const v1::Simulation& simulation) override;
  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override;
  // An empty tool leaves the button to the camera.
  void Assign(Qt::MouseButton button, const std::string& tool);

  const ServerConnection& connection_;
  const ShownSimulation& shown_;
  Canvas& canvas_;
  std::map<Qt::MouseButton, theme::Picker*> pickers_;
  std::map<std::string, QString> help_by_tool_;
  QLabel* help_;
  QBoxLayout* room_;
  bool watch_only_ = false;
  theme::Picker* follow_ = new theme::Picker("Follow");
  std::vector<v1::Target> targets_;
  std::vector<int> offered_counts_;
};

}  // namespace throng::viewer
