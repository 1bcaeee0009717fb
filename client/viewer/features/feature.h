#pragma once

#include <QObject>
#include <QWidget>
#include <functional>
#include <vector>

#include "client/viewer/controls/menus.h"
#include "client/viewer/controls/notice.h"
#include "client/viewer/controls/status_bar.h"
#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"
#include "client/viewer/picture/canvas.h"

class QBoxLayout;

namespace throng::viewer {

// The parts of the window that a feature can use and add to.
struct Workbench {
  QWidget& window;
  ServerConnection& connection;
  ShownSimulation& shown;
  Menus& menus;
  Canvas& canvas;
  Notice& notice;
  StatusBar& status;
  // Room in the bars above and below the picture, under those, and in the column at the right.
  QBoxLayout& top_bar;
  QBoxLayout& pointer_bar;
  QBoxLayout& below_picture;
  QBoxLayout& sidebar;
  // Everything around the picture.
  std::vector<QWidget*> surroundings;
  // These run when the program is about to end, though the user has not quit it.
  std::vector<std::function<void()>>& on_interruption;
};

// One thing that the viewer can do, with its commands and widgets. Features know nothing of one
// another, and each subscribes to the events that it needs. The window owns them and destroys them
// last, so a destructor must not use the workbench.
class Feature : public QObject {
 protected:
  explicit Feature(const Workbench& bench) : QObject(&bench.window), bench_(bench) {}

  const Workbench bench_;
};

// Each is defined in the file of its name.
void AddColouring(const Workbench& bench);
void AddConnecting(const Workbench& bench);
void AddCopying(const Workbench& bench);
void AddExporting(const Workbench& bench);
void AddFiles(const Workbench& bench);
void AddFullScreen(const Workbench& bench);
void AddGallery(const Workbench& bench);
void AddHelp(const Workbench& bench);
void AddInputs(const Workbench& bench);
void AddInspector(const Workbench& bench);
void AddLatency(const Workbench& bench);
void AddNetworkOverlay(const Workbench& bench);
void AddParameters(const Workbench& bench);
void AddQuitting(const Workbench& bench);
void AddReloading(const Workbench& bench);
void AddReplay(const Workbench& bench);
void AddScreenshots(const Workbench& bench);
void AddStats(const Workbench& bench);
void AddStreamSettings(const Workbench& bench);
void AddUndo(const Workbench& bench);
void AddVideo(const Workbench& bench);

}  // namespace throng::viewer
