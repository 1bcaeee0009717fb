#include "client/viewer/readouts.h"

#include <QBoxLayout>
#include <chrono>
#include <cmath>
#include <utility>

#include "client/viewer/text.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::seconds kRateInterval(1);
constexpr std::chrono::seconds kFlashTime(8);
constexpr int kNoticeWidth = 560;

std::vector<std::string> KeysOf(const v1::Stat& stat, int species_count) {
  if (stat.per() == v1::PER_UNSPECIFIED) return {stat.name()};
  std::vector<std::string> keys;
  keys.reserve(species_count);
  for (int species = 0; species < species_count; ++species) {
    keys.push_back(stat.name() + '.' + std::to_string(species));
  }
  return keys;
}

// Wide enough for `sample`, so that changing figures do not shuffle their neighbours.
QLabel* AddFigure(QBoxLayout& row, const QString& name, const QString& sample) {
  QLabel* label = PlainLabel("", "dim");
  label->setObjectName(name);
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  label->setMinimumWidth(label->fontMetrics().horizontalAdvance(sample));
  row.addWidget(label);
  return label;
}

}  // namespace

StatsPanel::StatsPanel(const v1::Model& model) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(14, 10, 14, 10);
  grid->setVerticalSpacing(4);
  grid->setColumnStretch(1, 1);
  grid->addWidget(PlainLabel("STATS", "heading"), 0, 0);
  for (const v1::Stat& stat : model.stats()) {
    QLabel* name = PlainLabel(Humanise(stat.name()), "dim");
    QLabel* figures = PlainLabel();
    figures->setObjectName(QString::fromStdString(stat.name()));
    figures->setAlignment(Qt::AlignRight);
    figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // About four figures fit on a line.
    figures->setWordWrap(stat.per() && model.species_size() > 4);
    for (QLabel* label : {name, figures}) {
      label->setToolTip(PlainTooltip(QString::fromStdString(stat.help())));
    }
    lines_.push_back({KeysOf(stat, model.species_size()), figures});
    grid->addWidget(name, lines_.size(), 0);
    grid->addWidget(figures, lines_.size(), 1);
  }
}

void StatsPanel::Show(const v1::StatsRow& row) {
  for (const Line& line : lines_) {
    QStringList figures;
    for (const std::string& key : line.keys) {
      const auto entry = row.stats().find(key);
      const double figure = entry == row.stats().end() ? NAN : entry->second;
      figures << FormatNumber(figure, line.keys.size() > 1 ? 3 : 4);
    }
    line.figures->setText(figures.join(" · "));
  }
}

StatusBar::StatusBar(const std::string& address, const v1::Device& device) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 5, 14, 5);
  row->setSpacing(14);
  if (device.software()) {
    QLabel* warning = PlainLabel("Software device: no GPU in use", "warning");
    warning->setObjectName("software");
    warning->setToolTip("The server simulates and draws on its CPU, which is far slower.");
    row->addWidget(warning);
  }
  QLabel* server = PlainLabel(QString::fromStdString(device.name() + " at " + address), "dim");
  server->setToolTip(PlainTooltip(QString::fromStdString(device.driver())));
  server->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  row->addWidget(server, 1);

  step_label_ = AddFigure(*row, "step", "Step 000,000");
  step_rate_ = AddFigure(*row, "steps/s", "0000 steps/s");
  frame_rate_ = AddFigure(*row, "frames/s", "000 frames/s");
  bit_rate_ = AddFigure(*row, "Mbit/s", "000.0 Mbit/s");

  connect(&timer_, &QTimer::timeout, this, [this] { ShowRates(); });
  timer_.start(kRateInterval);
  tally_age_.start();
  ShowRates();
}

void StatusBar::JumpToStep(uint64_t step) {
  step_ = step;
  step_label_->setText("Step " + FormatNumber(step));
}

void StatusBar::AdvanceToStep(uint64_t step) {
  if (step > step_) tally_.steps += step - step_;
  JumpToStep(step);
}

void StatusBar::ShowRates() {
  const double seconds = std::max<qint64>(tally_age_.restart(), 1) / 1000.0;
  const Tally tally = std::exchange(tally_, {});
  step_rate_->setText(FormatNumber(std::round(tally.steps / seconds)) + " steps/s");
  frame_rate_->setText(FormatNumber(std::round(tally.frames / seconds)) + " frames/s");
  bit_rate_->setText(QString::number(tally.bytes * 8 / seconds / 1e6, 'f', 1) + " Mbit/s");
}

Notice::Notice() {
  setObjectName("notice");
  setTextFormat(Qt::PlainText);
  setAlignment(Qt::AlignCenter);
  setWordWrap(true);
  setMaximumWidth(kNoticeWidth);
  hide();
  flash_timer_.setSingleShot(true);
  connect(&flash_timer_, &QTimer::timeout, this, [this] { Display(standing_); });
}

void Notice::SetStanding(const QString& text) {
  if (std::exchange(standing_, text) != text) Display(text);
}

void Notice::Flash(const QString& text) {
  Display(text);
  flash_timer_.start(kFlashTime);
}

void Notice::mousePressEvent(QMouseEvent* /*event*/) { Display(standing_); }

void Notice::Display(const QString& text) {
  setText(text);
  setVisible(!text.isEmpty());
}

}  // namespace throng::viewer
