#include "client/viewer/controls/menus.h"

#include <QMenuBar>

namespace throng::viewer {

Menus::Menus(QWidget& window, const ServerConnection& connection, ShownSimulation& shown)
    : window_(window), connection_(connection), shown_(shown), bar_(new QMenuBar(&window)) {
  for (const char* title : {"&File", "&Edit", "&Simulation", "&View", "&Help"}) {
    menus_.push_back(bar_->addMenu(title));
  }
  shown.Subscribe(this);
}

QAction* Menus::Add(const Command& command, std::function<void()> run) {
  QMenu* menu = menus_[static_cast<int>(command.menu)];
  if (command.starts_group) menu->addSeparator();
  QAction* action = menu->addAction(command.title);
  action->setObjectName(QString(command.title).remove("…"));
  action->setShortcuts(command.keys);
  action->setEnabled(Meets(command.need));
  QObject::connect(action, &QAction::triggered, action, std::move(run));
  // Its keys then work while the menu bar is hidden.
  window_.addAction(action);
  if (command.need != Need::kNothing) needs_.emplace_back(action, command.need);
  return action;
}

QAction* Menus::AddToggle(const Command& command, std::function<void(bool)> set) {
  QAction* action = Add(command, [] {});
  action->setCheckable(true);
  action->setAutoRepeat(false);
  QObject::connect(action, &QAction::toggled, action, std::move(set));
  return action;
}

void Menus::OnStatus() {
  for (const auto& [action, need] : needs_) action->setEnabled(Meets(need));
}

bool Menus::Meets(Need need) const {
  switch (need) {
    case Need::kControl:
      return connection_.in_control();
    case Need::kPicture:
      return shown_.live();
    case Need::kSteering:
      return shown_.steerable();
    default:
      return true;
  }
}

}  // namespace throng::viewer
