// The latest value of each stat, and live plots of those that the user picks.
#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "client/viewer/controls/histogram.h"
#include "client/viewer/controls/plot.h"
#include "client/viewer/features/feature.h"
#include "client/viewer/logic/parameters.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr int kTallestPanel = 170;
constexpr int kPlotsInARow = 3;
constexpr int kTallestPlots = 270;

// The colour that the model gives a species, made light enough for a dark ground.
QColor ColourOf(int species, const v1::Model& model, const v1::Simulation& simulation) {
  for (const v1::Parameter& parameter : model.parameters()) {
    const auto value = simulation.params().find(parameter.name() + '.' + std::to_string(species));
    if (parameter.type() != v1::Parameter::TYPE_COLOUR || value == simulation.params().end())
      continue;
    const QColor colour(QString::fromStdString(value->second.string_value()));
    if (colour.isValid())
      return theme::Mix(colour, Qt::white, qGray(colour.rgb()) < 90 ? 0.4 : 0.1);
  }
  return theme::kSeries[species % theme::kSeries.size()];
}

class Stats : public Feature, private SimulationListener {
 public:
  explicit Stats(const Workbench& bench) : Feature(bench), panel_(Scroller()), strip_(Scroller()) {
    bench.sidebar.addWidget(theme::Rule());
    bench.sidebar.addWidget(panel_);
    bench.below_picture.addWidget(strip_);
    panel_->hide();
    strip_->hide();
    bench.menus.Add({Menu::kView, "Show or Hide Plots", {Qt::Key_P}, Need::kPicture},
                    [this] { TogglePlots(); });
    bench.shown.Subscribe(this);
  }

 private:
  struct Line {
    bool per_species = false;
    // One for each species, where the stat has several.
    std::vector<std::string> keys;
    // What stands beside its name.
    QWidget* summary = nullptr;
    QWidget* plot = nullptr;
    QToolButton* button = nullptr;
    // Takes a colour for each key.
    std::function<void(const std::vector<QColor>&)> tint;
    std::function<void(const v1::StatsRow&)> show;
  };

  void OnStatus() override {
    if (panel_->widget() != nullptr) panel_->widget()->setEnabled(bench_.shown.live());
  }

  void OnJoined(const v1::Model& model, bool again) override {
    if (again) return;
    history_ = {};
    lines_.clear();
    kept_keys_.clear();
    put_away_.clear();
    strip_->setWidget(new QWidget);
    plots_ = new QGridLayout(strip_->widget());
    plots_->setContentsMargins(12, 2, 12, 8);
    plots_->setSpacing(6);

    auto* table = new QWidget;
    auto* grid = new QGridLayout(table);
    grid->setContentsMargins(14, 8, 4, 8);
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(1, 1);
    grid->addWidget(PlainLabel("STATS", "heading"), 0, 0);
    grid->setRowMinimumHeight(0, 18);
    for (const v1::Stat& stat : model.stats()) AddLine(*grid, model, stat);
    panel_->setWidget(table);
    panel_->setFixedHeight(std::min(kTallestPanel, table->sizeHint().height()));
    panel_->setVisible(!lines_.empty());
    ArrangePlots();
  }

  void AddLine(QGridLayout& grid, const v1::Model& model, const v1::Stat& stat) {
    Line line{.per_species = stat.per() != v1::PER_UNSPECIFIED,
              .keys = KeysOf(model, stat.name(), stat.per())};
    const bool histogram = stat.reduce() == v1::Stat::REDUCE_HISTOGRAM;
    histogram ? MakeHistogram(line, stat) : MakeTimeSeries(line, stat);

    const QString key = QString::fromStdString(stat.name());
    QWidget* name = PlainLabel(Humanise(stat.name()), "dim");
    for (QWidget* part : {name, line.summary})
      part->setToolTip(PlainTooltip(QString::fromStdString(stat.help())));
    line.summary->setObjectName(key);
    line.plot->setObjectName("plot of " + key);
    line.plot->setParent(strip_->widget());
    line.button = theme::IconButton(theme::Symbol::kPlot, "plot " + key, "Plot it");
    line.button->setAutoRaise(true);
    line.button->setCheckable(true);
    line.button->setFixedSize(24, 20);
    connect(line.button, &QToolButton::toggled, this, [this] { ArrangePlots(); });

    const int row = static_cast<int>(lines_.size()) + 1;
    grid.addWidget(name, row, 0);
    grid.addWidget(line.summary, row, 1, histogram ? Qt::AlignRight : Qt::Alignment());
    grid.addWidget(line.button, row, 2);
    lines_.push_back(std::move(line));
  }

  void MakeTimeSeries(Line& line, const v1::Stat& stat) {
    QLabel* label = PlainLabel();
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // About four figures fit on a line.
    label->setWordWrap(line.keys.size() > 4);
    auto* plot = new Plot(history_, Humanise(stat.name()));
    kept_keys_.insert(kept_keys_.end(), line.keys.begin(), line.keys.end());

    line.summary = label;
    line.plot = plot;
    line.tint = [plot, keys = line.keys](const std::vector<QColor>& colours) {
      std::vector<Plot::Line> drawn;
      drawn.reserve(keys.size());
      for (const std::string& key : keys) drawn.push_back({key, colours[drawn.size()]});
      plot->SetLines(std::move(drawn));
    };
    line.show = [this, label, plot, keys = line.keys](const v1::StatsRow& /*row*/) {
      QStringList figures;
      for (const std::string& key : keys) {
        figures << FormatNumber(history_.At(key, history_.steps().size() - 1),
                                keys.size() > 1 ? 3 : 4);
      }
      label->setText(figures.join(" · "));
      plot->update();
    };
  }

  static void MakeHistogram(Line& line, const v1::Stat& stat) {
    auto* summary = new Histogram(stat, line.keys, Histogram::Size::kSmall);
    auto* plot = new Histogram(stat, line.keys, Histogram::Size::kFull);
    line.summary = summary;
    line.plot = plot;
    line.tint = [summary, plot](const std::vector<QColor>& colours) {
      for (Histogram* histogram : {summary, plot}) histogram->SetColours(colours);
    };
    line.show = [summary, plot](const v1::StatsRow& row) {
      for (Histogram* histogram : {summary, plot}) histogram->Show(row);
    };
  }

  void OnSimulation(const v1::Simulation& simulation) override {
    for (const Line& line : lines_) {
      std::vector<QColor> colours(line.keys.size(), theme::kAccent);
      for (size_t index = 0; line.per_species && index < colours.size(); ++index) {
        colours[index] = ColourOf(static_cast<int>(index), bench_.shown.model(), simulation);
      }
      line.tint(colours);
    }
  }

  void OnStats(const v1::StatsRow& row) override {
    v1::StatsRow kept;
    kept.set_step(row.step());
    for (const std::string& key : kept_keys_) {
      if (row.stats().contains(key)) (*kept.mutable_stats())[key] = row.stats().at(key);
    }
    history_.Add(kept);
    for (const Line& line : lines_) line.show(row);
  }

  void ArrangePlots() {
    const auto count =
        std::ranges::count_if(lines_, [](const Line& line) { return line.button->isChecked(); });
    const int columns = count == 4 ? 2 : kPlotsInARow;
    int placed = 0;
    for (const Line& line : lines_) {
      plots_->removeWidget(line.plot);
      line.plot->setVisible(line.button->isChecked());
      if (!line.button->isChecked()) continue;
      plots_->addWidget(line.plot, placed / columns, placed % columns);
      ++placed;
    }
    strip_->setFixedHeight(std::min(kTallestPlots, plots_->sizeHint().height()));
    strip_->setVisible(placed > 0);
  }

  // Hides the plots, or brings them back. The first time, it shows the first few.
  void TogglePlots() {
    std::set<size_t> shown;
    for (size_t index = 0; index < lines_.size(); ++index) {
      if (lines_[index].button->isChecked()) shown.insert(index);
    }
    for (size_t index = 0; index < lines_.size(); ++index) {
      const bool wanted = put_away_.empty() ? index < kPlotsInARow : put_away_.contains(index);
      lines_[index].button->setChecked(shown.empty() && wanted);
    }
    put_away_ = shown;
  }

  QScrollArea* panel_;
  QScrollArea* strip_;
  QGridLayout* plots_ = nullptr;
  StatHistory history_;
  // Only a histogram's latest counts are shown, and it can have thousands.
  std::vector<std::string> kept_keys_;
  std::vector<Line> lines_;
  std::set<size_t> put_away_;
};

}  // namespace

void AddStats(const Workbench& bench) { new Stats(bench); }

}  // namespace throng::viewer
