// The latest value of each stat, and live plots of those that the user picks.
#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <algorithm>
#include <set>
#include <utility>
#include <vector>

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
    const v1::Stat stat;
    // One for each species or pair, where the stat has several.
    std::vector<std::string> keys;
    QLabel* figures;
    QToolButton* button;
    Plot* plot;
  };

  void OnStatus() override {
    if (panel_->widget() != nullptr) panel_->widget()->setEnabled(bench_.shown.live());
  }

  void OnJoined(const v1::Model& model, bool again) override {
    if (again) return;
    history_ = {};
    lines_.clear();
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
    const QString key = QString::fromStdString(stat.name());
    QLabel* name = PlainLabel(Humanise(stat.name()), "dim");
    QLabel* figures = PlainLabel();
    figures->setObjectName(key);
    figures->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // About four figures fit on a line.
    figures->setWordWrap(stat.per() && model.species_size() > 4);
    for (QLabel* label : {name, figures})
      label->setToolTip(PlainTooltip(QString::fromStdString(stat.help())));

    QToolButton* button = theme::IconButton(theme::Symbol::kPlot, "plot " + key, "Plot it");
    button->setAutoRaise(true);
    button->setCheckable(true);
    button->setFixedSize(24, 20);
    connect(button, &QToolButton::toggled, this, [this] { ArrangePlots(); });
    auto* plot = new Plot(history_, name->text());
    plot->setObjectName("plot of " + key);
    plot->setParent(strip_->widget());

    lines_.push_back({stat, KeysOf(model, stat.name(), stat.per()), figures, button, plot});
    const int row = static_cast<int>(lines_.size());
    grid.addWidget(name, row, 0);
    grid.addWidget(figures, row, 1);
    grid.addWidget(button, row, 2);
  }

  void OnSimulation(const v1::Simulation& simulation) override {
    for (const Line& line : lines_) {
      std::vector<Plot::Line> drawn;
      for (const std::string& key : line.keys) {
        const int index = static_cast<int>(drawn.size());
        drawn.push_back({key, line.stat.per() ? ColourOf(index, bench_.shown.model(), simulation)
                                              : theme::kAccent});
      }
      line.plot->SetLines(std::move(drawn));
    }
  }

  void OnStats(const v1::StatsRow& row) override {
    history_.Add(row);
    for (const Line& line : lines_) {
      QStringList figures;
      for (const std::string& key : line.keys) {
        figures << FormatNumber(history_.At(key, history_.steps().size() - 1),
                                line.keys.size() > 1 ? 3 : 4);
      }
      line.figures->setText(figures.join(" · "));
      line.plot->update();
    }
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
  std::vector<Line> lines_;
  std::set<size_t> put_away_;
};

}  // namespace

void AddStats(const Workbench& bench) { new Stats(bench); }

}  // namespace throng::viewer
