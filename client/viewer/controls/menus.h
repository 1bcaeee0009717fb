#pragma once

#include <QKeySequence>
#include <QList>
#include <QString>
#include <functional>
#include <utility>
#include <vector>

#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"

class QAction;
class QMenu;
class QMenuBar;
class QWidget;

namespace throng::viewer {

enum class Menu { kFile, kEdit, kSimulation, kView, kHelp };

// What must hold for a command to be offered.
enum class Need {
  kNothing,
  // A server that lets this viewer change things.
  kControl,
  // A simulation on the screen.
  kPicture,
  // Both.
  kSteering,
};

// Every command of the window. The menu bar, the keys and the help all come from it.
class Menus : private SimulationListener {
 public:
  struct Command {
    Menu menu;
    // Without a closing ellipsis, it is also the action's name.
    QString title;
    QList<QKeySequence> keys;
    Need need = Need::kNothing;
    // Whether a line sets it off from the commands before it.
    bool starts_group = false;
  };

  Menus(QWidget& window, const ServerConnection& connection, ShownSimulation& shown);

  QMenuBar* bar() const { return bar_; }

  QAction* Add(const Command& command, std::function<void()> run);
  // Adds a command with a tick, which starts off.
  QAction* AddToggle(const Command& command, std::function<void(bool on)> set);

 private:
  void OnStatus() override;
  bool Meets(Need need) const;

  QWidget& window_;
  const ServerConnection& connection_;
  const ShownSimulation& shown_;
  QMenuBar* bar_;
  std::vector<QMenu*> menus_;
  std::vector<std::pair<QAction*, Need>> needs_;
};

}  // namespace throng::viewer
