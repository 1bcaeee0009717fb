#include "client/viewer/controls/status_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::seconds kRateInterval(1);

// Wide enough for `sample`, so that changing figures do not shuffle their neighbours.
QLabel* AddFigure(QBoxLayout& row, const QString& name, const QString& sample) {
  QLabel* label = PlainLabel("", "dim");
  label->setObjectName(name);
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  label->setMinimumWidth(label->fontMetrics().horizontalAdvance(sample));
  row.addWidget(label);
  return label;
}

// Its words, and the role that colours them.
std::pair<const char*, const char*> Describe(ServerConnection::State state) {
  switch (state) {
    case ServerConnection::State::kConnecting:
      return {"Connecting…", "warning"};
    case ServerConnection::State::kOnline:
      return {"Connected", "good"};
    case ServerConnection::State::kStalled:
      return {"Not answering", "warning"};
    case ServerConnection::State::kReconnecting:
      return {"Reconnecting…", "alarm"};
    default:
      return {"Not connected", "dim"};
  }
}

}  // namespace

StatusBar::StatusBar(const ServerConnection& connection, ShownSimulation& shown)
    : connection_(connection),
      shown_(shown),
      badges_(new QHBoxLayout),
      state_(PlainLabel()),
      server_(ElidedLabel("server")) {
  // Badges come and go, and must not push the window wider.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 5, 14, 5);
  row->setSpacing(14);
  state_->setObjectName("state");
  row->addWidget(state_);
  row->addWidget(server_, 1);
  row->addLayout(badges_);

  activity_ = AddBadge("activity", "");
  watch_only_ = AddBadge("watch only", "warning");
  watch_only_->setText("Watch only");
  watch_only_->setToolTip("This token lets you look, and change nothing.");
  software_ = AddBadge("software", "warning");
  software_->setText("No GPU in use");
  software_->setToolTip("The server simulates and draws on its CPU, which is far slower.");

  step_label_ = AddFigure(*row, "step", "Step 000,000");
  step_rate_ = AddFigure(*row, "steps/s", "0000 steps/s");
  frame_rate_ = AddFigure(*row, "frames/s", "000 frames/s");
  bit_rate_ = AddFigure(*row, "Mbit/s", "000.0 Mbit/s");

  connect(&timer_, &QTimer::timeout, this, [this] { ShowRates(); });
  timer_.start(kRateInterval);
  tally_age_.start();
  ShowRates();
  shown.Subscribe(this);
  StatusBar::OnStatus();
}

QLabel* StatusBar::AddBadge(const QString& name, const char* role) {
  QLabel* badge = PlainLabel("", role);
  badge->setObjectName(name);
  badge->hide();
  badges_->addWidget(badge);
  return badge;
}

void StatusBar::OnStatus() {
  const auto [words, role] = Describe(connection_.state());
  state_->setText(QString("● ") + words);
  theme::SetRole(state_, role);

  const Server& server = connection_.server();
  const v1::Device& device = server.info.device();
  const std::string place =
      server.destination.is_private() ? "Private server" : server.destination.address;
  server_->setText(
      QString::fromStdString(device.name().empty() ? "" : place + " · " + device.name()));
  server_->setToolTip(PlainTooltip(QString::fromStdString(
      device.name().empty() ? "" : "Throng " + server.info.version() + "\n" + device.driver())));
  software_->setVisible(device.software());
  watch_only_->setVisible(server.watch_only);
  activity_->setText(QString::fromStdString(connection_.activity()) + "…");
  activity_->setVisible(!connection_.activity().empty());
}

void StatusBar::OnJoined(const v1::Model& /*model*/, bool /*again*/) {
  ShowStep(shown_.simulation().step());
}

void StatusBar::OnPicture(const std::shared_ptr<const client::Picture>& picture) {
  const uint64_t step = picture->frame.step();
  if (step > step_) tally_.steps += step - step_;
  tally_.bytes += picture->encoded_bytes;
  ShowStep(step);
}

void StatusBar::ShowStep(uint64_t step) {
  step_ = step;
  step_label_->setText("Step " + FormatNumber(step));
}

void StatusBar::ShowRates() {
  const double seconds = std::max<qint64>(tally_age_.restart(), 1) / 1000.0;
  const Tally tally = std::exchange(tally_, {});
  step_rate_->setText(FormatNumber(std::round(tally.steps / seconds)) + " steps/s");
  frame_rate_->setText(FormatNumber(std::round(tally.frames / seconds)) + " frames/s");
  bit_rate_->setText(QString::number(tally.bytes * 8 / seconds / 1e6, 'f', 1) + " Mbit/s");
}

}  // namespace throng::viewer
