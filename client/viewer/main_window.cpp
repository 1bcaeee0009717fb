#include "client/viewer/main_window.h"

#include <QBoxLayout>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <algorithm>
#include <functional>
#include <utility>

#include "client/viewer/canvas.h"
#include "client/viewer/parameter_panel.h"
#include "client/viewer/readouts.h"
#include "client/viewer/toolbars.h"

namespace throng::viewer {
namespace {

// Leaves about 1280 by 720 for the picture.
constexpr QSize kPreferredSize(1620, 832);
constexpr int kSidebarWidth = 340;

QBoxLayout* TightColumn(QWidget* parent) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins({});
  column->setSpacing(0);
  return column;
}

QWidget* Rule() {
  auto* rule = new QFrame;
  rule->setObjectName("rule");
  rule->setFixedHeight(1);
  return rule;
}

}  // namespace

MainWindow::MainWindow(const client::Connection& connection, Greeting greeting)
    : greeting_(std::move(greeting)), remote_(connection, *this) {
  setWindowTitle("Throng");
  auto* splitter = new QSplitter;
  splitter->setHandleWidth(1);
  splitter->addWidget(MakeStage());
  splitter->addWidget(MakeSidebar());
  splitter->setCollapsible(0, false);
  splitter->setStretchFactor(0, 1);
  status_bar_ = new StatusBar(remote_.address(), greeting_.device);

  QBoxLayout* column = TightColumn(this);
  column->addWidget(MakeTopBar());
  column->addWidget(Rule());
  column->addWidget(splitter, 1);
  column->addWidget(Rule());
  column->addWidget(status_bar_);
  resize(kPreferredSize.boundedTo(screen()->availableSize()));
  setFocus();

  EnableSteering(false);
  if (greeting_.simulation.empty()) {
    PickModel(greeting_.models.front().name());
  } else {
    remote_.Join(greeting_.simulation);
  }
}

// A widget that loses the focus may commit an edit, which needs remote_ to be alive.
MainWindow::~MainWindow() { setFocus(); }

QWidget* MainWindow::MakeTopBar() {
  scene_bar_ = new SceneBar(greeting_.models,
                            {.pick_model = std::bind_front(&MainWindow::PickModel, this),
                             .pick_simulation = std::bind_front(&Remote::Join, &remote_),
                             .pick_preset = std::bind_front(&MainWindow::PickPreset, this)});
  transport_bar_ = new TransportBar({.play = std::bind_front(&Remote::Play, &remote_),
                                     .pause = std::bind_front(&Remote::Pause, &remote_),
                                     .step = std::bind_front(&Remote::Step, &remote_),
                                     .reset = std::bind_front(&Remote::Reset, &remote_)});
  auto* bar = new QWidget;
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(12, 8, 14, 8);
  row->addWidget(scene_bar_);
  row->addStretch();
  row->addWidget(transport_bar_);
  return bar;
}

QWidget* MainWindow::MakeStage() {
  const auto acknowledge = [this](uint64_t sequence) {
    remote_.Acknowledge(sequence);
    status_bar_->CountFrame();
  };
  canvas_ = new Canvas(greeting_.device.software(),
                       {.set_view = std::bind_front(&Remote::SetView, &remote_),
                        .set_pointer = std::bind_front(&Remote::SetPointer, &remote_),
                        .acknowledge = acknowledge});
  pointer_bar_ = new PointerBar({.set_tool = std::bind_front(&Canvas::SetTool, canvas_),
                                 .fit = std::bind_front(&Canvas::Fit, canvas_),
                                 .follow = std::bind_front(&Canvas::Follow, canvas_)});

  notice_ = new Notice;
  auto* overlay = new QGridLayout(canvas_);
  overlay->setContentsMargins(16, 16, 16, 16);
  overlay->addWidget(notice_, 0, 1);
  overlay->setRowStretch(1, 1);
  for (const int side : {0, 2}) overlay->setColumnStretch(side, 1);
  overlay->setColumnStretch(1, 100);

  auto* stage = new QWidget;
  QBoxLayout* column = TightColumn(stage);
  column->addWidget(canvas_, 1);
  column->addWidget(pointer_bar_);
  return stage;
}

QWidget* MainWindow::MakeSidebar() {
  scroller_ = new QScrollArea;
  scroller_->setWidgetResizable(true);
  scroller_->setFrameShape(QFrame::NoFrame);
  scroller_->setFocusPolicy(Qt::NoFocus);
  scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  sidebar_ = new QWidget;
  sidebar_->setMinimumWidth(kSidebarWidth);
  QBoxLayout* column = TightColumn(sidebar_);
  column->addWidget(scroller_, 1);
  column->addWidget(Rule());
  return sidebar_;
}

void MainWindow::PickModel(const std::string& name) {
  if (name == simulation_.model()) return;
  const v1::Model& model = *std::ranges::find(greeting_.models, name, &v1::Model::name);
  remote_.JoinModel(name, greeting_.device.software() ? model.software_preset() : "");
}

void MainWindow::PickPreset(const std::string& name) {
  v1::ParameterChange change;
  change.set_preset(name);
  change.set_reset(true);
  remote_.SetParameters(change);
}

void MainWindow::EnableSteering(bool enabled) {
  transport_bar_->setEnabled(enabled);
  pointer_bar_->setEnabled(enabled);
  sidebar_->setEnabled(enabled);
}

void MainWindow::OnJoined(const v1::Model& model) {
  // Before the old panel goes, so that a half-typed value is dropped and not sent to the newcomer.
  setFocus();
  parameters_ = new ParameterPanel(
      model, {.set_parameters = std::bind_front(&Remote::SetParameters, &remote_),
              .mutate = std::bind_front(&Remote::Mutate, &remote_)});
  scroller_->setWidget(parameters_);
  delete stats_;
  stats_ = new StatsPanel(model);
  if (model.stats().empty()) stats_->hide();
  sidebar_->layout()->addWidget(stats_);

  simulation_.Clear();
  scene_bar_->SetModel(model);
  pointer_bar_->SetModel(model);
  canvas_->Clear();
  EnableSteering(true);
}

void MainWindow::OnSimulation(const v1::Simulation& simulation) {
  if (simulation_.name().empty()) status_bar_->JumpToStep(simulation.step());
  simulation_ = simulation;
  setWindowTitle(QString::fromStdString(simulation.name()) + " – Throng");
  scene_bar_->Show(simulation);
  transport_bar_->Show(simulation);
  pointer_bar_->Show(simulation);
  canvas_->SetWorld(simulation);
  parameters_->Show(simulation);
  notice_->SetStanding(simulation.state() == v1::Simulation::STATE_FAILED
                           ? "The simulation has failed. Reset starts it again.\n" +
                                 QString::fromStdString(simulation.failure())
                           : "");
}

void MainWindow::OnPicture(std::shared_ptr<const client::Picture> picture) {
  status_bar_->AdvanceToStep(picture->frame.step());
  status_bar_->CountBytes(picture->encoded_bytes);
  canvas_->ShowPicture(std::move(picture));
}

void MainWindow::OnStats(const v1::StatsRow& row) { stats_->Show(row); }

void MainWindow::OnListing(const std::vector<v1::Simulation>& simulations) {
  scene_bar_->SetListing(simulations);
}

void MainWindow::OnRefused(const std::string& reason) {
  scene_bar_->Show(simulation_);
  // With nothing to show, the reason must stay to explain why.
  if (simulation_.name().empty()) {
    notice_->SetStanding(QString::fromStdString(reason));
  } else {
    notice_->Flash(QString::fromStdString(reason));
  }
}

void MainWindow::OnLost(bool deleted, const std::string& reason) {
  notice_->SetStanding(QString::fromStdString(
      deleted ? "The simulation “" + simulation_.name() +
                    "” was deleted.\nPick another, or pick a model to start one."
              : "The connection was lost.\n" + reason));
  simulation_.Clear();
  scene_bar_->Show(simulation_);
  EnableSteering(false);
}

}  // namespace throng::viewer
