#include "client/viewer/controls/pointer_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <algorithm>
#include <functional>
#include <utility>

#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

// Of each kind of target. A list of every agent would be no use.
constexpr double kMostOffered = 8;
constexpr double kNotchesPerKey = 2;
constexpr double kDegreesPerKey = 5;

QString FollowTitle(const std::string& target) {
  return "Follow " + QString::fromStdString(target).replace('.', ' ');
}

}  // namespace

PointerBar::PointerBar(const ServerConnection& connection, ShownSimulation& shown, Menus& menus,
                       Canvas& canvas)
    : connection_(connection),
      shown_(shown),
      canvas_(canvas),
      pickers_{{Qt::LeftButton, new theme::Picker("Left button")},
               {Qt::RightButton, new theme::Picker("Right button")}},
      help_(ElidedLabel("tool help")),
      room_(Row(nullptr)) {
  const auto zoom = [&canvas](double notches) {
    canvas.Zoom(notches, QRectF(canvas.rect()).center());
  };
  menus.Add({Menu::kView, "Zoom In", {Qt::Key_Plus, Qt::Key_Equal}, Need::kPicture},
            std::bind_front(zoom, kNotchesPerKey));
  menus.Add({Menu::kView, "Zoom Out", {Qt::Key_Minus}, Need::kPicture},
            std::bind_front(zoom, -kNotchesPerKey));
  menus.Add({Menu::kView, "Roll Left", {Qt::Key_BracketLeft, Qt::Key_Comma}, Need::kPicture},
            [&canvas] { canvas.Roll(-kDegreesPerKey); });
  menus.Add({Menu::kView, "Roll Right", {Qt::Key_BracketRight, Qt::Key_Period}, Need::kPicture},
            [&canvas] { canvas.Roll(kDegreesPerKey); });
  QAction* fit = menus.Add({Menu::kView, "Show the Whole World", {Qt::Key_F}, Need::kPicture},
                           [&canvas] { canvas.Fit(); });
  menus.Add({Menu::kView, "Use the Scene's Camera", {Qt::Key_C}, Need::kPicture},
            [&canvas] { canvas.UseSceneCamera(); });

  QBoxLayout* row = Row(this);
  row->setContentsMargins(12, 6, 12, 6);
  for (const auto& [button, picker] : pickers_) {
    picker->OnPick([this, picked = button](const std::string& tool) { Assign(picked, tool); });
    AddLabelled(*row, picker, 104);
  }
  row->addWidget(help_, 1);
  row->addLayout(room_);
  follow_->setFixedWidth(150);
  follow_->OnPick(std::bind_front(&Canvas::Follow, &canvas));
  row->addWidget(follow_);
  follow_->hide();
  AddButton(*row, theme::Symbol::kFit, "Fit", "Show the whole world", fit);
  setEnabled(false);
  shown.Subscribe(this);
}

void PointerBar::OnJoined(const v1::Model& model, bool again) {
  // A token can have lost or gained its rights during an outage.
  const bool watch_only = connection_.server().watch_only;
  if (std::exchange(watch_only_, watch_only) == watch_only && again) return;

  // A point of a 3D picture names no point of the world, so tools have nothing to act on there.
  const bool flat = model.dimensions() != 3;
  const std::string camera_help =
      flat ? "Drag to pan, scroll to zoom, and click an agent to inspect it."
           : "Drag to orbit, right-drag to pan, scroll to zoom, and click to inspect.";
  help_by_tool_ = {{"", QString::fromStdString(camera_help)}};

  // Left comes last, so that its help is the one left showing.
  for (const auto& [button, start] : {std::pair(Qt::RightButton, v1::Tool::BUTTON_RIGHT),
                                      std::pair(Qt::LeftButton, v1::Tool::BUTTON_LEFT)}) {
    theme::Picker* picker = pickers_[button];
    picker->clear();
    picker->Add("", flat || button == Qt::RightButton ? "Pan" : "Orbit", camera_help);
    std::string assigned;
    for (const v1::Tool& tool : model.tools()) {
      if (!flat || watch_only) break;
      picker->Add(tool.name(), Humanise(tool.name()), tool.help());
      help_by_tool_[tool.name()] = QString::fromStdString(tool.help()) + " Shift-click inspects.";
      if (assigned.empty() && tool.button() == start) assigned = tool.name();
    }
    Assign(button, assigned);
  }

  targets_.assign(model.targets().begin(), model.targets().end());
  offered_counts_.clear();
  follow_->clear();
  follow_->setVisible(!targets_.empty());
}

void PointerBar::OnSimulation(const v1::Simulation& simulation) {
  std::vector<int> counts;
  for (const v1::Target& target : targets_) {
    const auto count = simulation.params().find(target.count());
    const bool single = count == simulation.params().end();
    counts.push_back(
        single ? 1 : static_cast<int>(std::min(count->second.number_value(), kMostOffered)));
  }
  if (std::exchange(offered_counts_, counts) == counts) return;

  const std::string followed = follow_->selected();
  follow_->clear();
  follow_->Add("", "Follow nothing");
  for (std::size_t kind = 0; kind < targets_.size(); ++kind) {
    const v1::Target& target = targets_[kind];
    for (int index = 0; index < counts[kind]; ++index) {
      const std::string name =
          target.name() + (target.count().empty() ? "" : "." + std::to_string(index));
      follow_->Add(name, FollowTitle(name), target.help());
    }
  }
  follow_->Select(followed);
  if (follow_->currentIndex() < 0) {
    follow_->Select("");
    canvas_.Follow("");
  }
}

// The scene's camera can follow a target too.
void PointerBar::OnPicture(const std::shared_ptr<const client::Picture>& /*picture*/) {
  if (!canvas_.viewport().uses_scene_camera()) return;
  const std::string& target = canvas_.viewport().camera().follow();
  follow_->setPlaceholderText(FollowTitle(target));
  follow_->Select(target);
}

void PointerBar::Assign(Qt::MouseButton button, const std::string& tool) {
  const QString& help = help_by_tool_[tool];
  pickers_[button]->Select(tool);
  pickers_[button]->setToolTip(PlainTooltip(help));
  help_->setText(help);
  canvas_.SetTool(button, tool);
}

}  // namespace throng::viewer
