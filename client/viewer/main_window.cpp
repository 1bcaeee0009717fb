#include "client/viewer/main_window.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileInfo>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <array>
#include <functional>

#include "client/viewer/controls/playback_bar.h"
#include "client/viewer/controls/pointer_bar.h"
#include "client/viewer/controls/scene_bar.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

// Leaves about 1280 by 720 for the picture.
constexpr QSize kPreferredSize(1620, 858);
constexpr QSize kRoomForFrame(0, 40);
constexpr int kSidebarWidth = 340;

// In the order of their commands in the menus.
constexpr std::array kFeatures = {
    AddConnecting,     AddFiles,      AddExporting, AddInputs,    AddScreenshots, AddVideo,
    AddNetworkOverlay, AddQuitting,   AddUndo,      AddCopying,   AddGallery,     AddReloading,
    AddReplay,         AddParameters, AddInspector, AddColouring, AddStats,       AddLatency,
    AddStreamSettings, AddFullScreen, AddHelp};

}  // namespace

MainWindow::MainWindow() : notice_(new Notice), status_bar_(new StatusBar(connection_, shown_)) {
  setWindowTitle("Throng");
  connection_.Subscribe(this);
  shown_.Subscribe(this);
  canvas_ = new Canvas({.set_view = std::bind_front(&ShownSimulation::SetView, &shown_),
                        .set_pointer = std::bind_front(&ShownSimulation::SetPointer, &shown_),
                        .acknowledge = [this](const client::Picture& picture) {
                          shown_.Acknowledge(picture);
                          status_bar_->CountFrame();
                        }});
  canvas_->AddOverlay(notice_, Canvas::Place::kTop);

  auto* top = new QWidget;
  QBoxLayout* top_bar = Row(nullptr);
  top_bar->addWidget(new SceneBar(connection_, shown_));
  auto* top_row = new QHBoxLayout;
  top_row->setContentsMargins(12, 5, 14, 8);
  top_row->addLayout(top_bar);
  top_row->addStretch();
  top_row->addWidget(new PlaybackBar(shown_, menus_));
  QBoxLayout* top_column = TightColumn(top);
  top_column->setMenuBar(menus_.bar());
  top_column->addLayout(top_row);
  top_column->addWidget(theme::Rule());

  auto* below = new QWidget;
  QBoxLayout* below_picture = TightColumn(below);
  auto* pointer_bar = new PointerBar(connection_, shown_, menus_, *canvas_);
  below_picture->addWidget(pointer_bar);
  auto* middle = new QWidget;
  QBoxLayout* middle_column = TightColumn(middle);
  middle_column->addWidget(canvas_, 1);
  middle_column->addWidget(below);

  auto* sidebar = new QWidget;
  sidebar->setMinimumWidth(kSidebarWidth);
  auto* splitter = new QSplitter;
  splitter->setHandleWidth(1);
  splitter->addWidget(middle);
  splitter->addWidget(sidebar);
  splitter->setCollapsible(0, false);
  splitter->setStretchFactor(0, 1);

  QWidget* bottom_rule = theme::Rule();
  QBoxLayout* column = TightColumn(this);
  column->addWidget(top);
  column->addWidget(splitter, 1);
  column->addWidget(bottom_rule);
  column->addWidget(status_bar_);
  resize(kPreferredSize.boundedTo(screen()->availableSize() - kRoomForFrame));

  const Workbench bench{.window = *this,
                        .connection = connection_,
                        .shown = shown_,
                        .menus = menus_,
                        .canvas = *canvas_,
                        .notice = *notice_,
                        .status = *status_bar_,
                        .top_bar = *top_bar,
                        .pointer_bar = pointer_bar->room(),
                        .below_picture = *below_picture,
                        .sidebar = *TightColumn(sidebar),
                        .surroundings = {top, below, sidebar, bottom_rule, status_bar_},
                        .on_interruption = on_interruption_};
  for (const auto add : kFeatures) add(bench);
  setFocus();
}

// A widget that loses the focus may commit an edit, which needs the connection to be alive.
MainWindow::~MainWindow() { setFocus(); }

void MainWindow::Connect(const Destination& destination, const Opening& opening,
                         const OnFailure& failed) {
  connection_.Connect(destination, [=, this] { shown_.Begin(opening, failed); }, failed);
}

void MainWindow::AskForServer() { findChild<QAction*>("Connect")->trigger(); }

void MainWindow::Interrupt() {
  for (const auto& handler : on_interruption_) handler();
}

void MainWindow::OnStatus() {
  const bool coming = shown_.live() ||
                      connection_.state() == ServerConnection::State::kConnecting ||
                      !connection_.activity().empty();
  canvas_->SetStatus(!shown_.live(), coming ? "Waiting for the first picture…" : "");
  notice_->SetStanding(StandingNotice());
}

void MainWindow::OnJoined(const v1::Model& /*model*/, bool again) {
  // Before the old panel goes, so that a half-typed value is dropped and not sent to the newcomer.
  if (!again) setFocus();
  canvas_->SetSoftwareDevice(connection_.server().info.device().software());
  again ? canvas_->RequestView() : canvas_->Clear();

  QString title = QString::fromStdString(shown_.simulation().name());
  if (const Origin* origin = shown_.origin()) {
    title += " (" + QFileInfo(QString::fromStdString(origin->source.name)).fileName() + ")";
  }
  setWindowTitle(title + " – Throng");
}

void MainWindow::OnSimulation(const v1::Simulation& simulation) {
  canvas_->SetWorld(simulation);
  notice_->SetStanding(StandingNotice());
}

void MainWindow::OnPicture(const std::shared_ptr<const client::Picture>& picture) {
  canvas_->ShowPicture(picture);
}

void MainWindow::OnRefused(const std::string& reason) { notice_->Warn(Sentence(reason)); }

void MainWindow::OnDone(const std::string& message) {
  notice_->Confirm(QString::fromStdString(message));
}

QString MainWindow::StandingNotice() const {
  if (connection_.reconnecting()) {
    return "The connection was lost. Reconnecting…\n" + Sentence(connection_.outage());
  }
  if (connection_.state() == ServerConnection::State::kOffline)
    return "Not connected. Use File ▸ Connect.";
  if (shown_.live()) {
    const v1::Simulation& simulation = shown_.simulation();
    if (simulation.state() == v1::Simulation::STATE_FAILED) {
      return "The simulation has failed. Reset starts it again.\n" + Sentence(simulation.failure());
    }
    if (!simulation.reload_error().empty()) {
      return QString::fromStdString(simulation.reload_error() +
                                    "\nThe old version of the model runs on.");
    }
    if (!simulation.mistake().empty()) return QString::fromStdString(simulation.mistake());
  }
  return QString::fromStdString(shown_.trouble());
}

}  // namespace throng::viewer
