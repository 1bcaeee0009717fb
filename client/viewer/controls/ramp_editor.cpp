#include "client/viewer/controls/ramp_editor.h"

#include <QBoxLayout>
#include <QLabel>
#include <utility>

#include "client/viewer/controls/swatch.h"
#include "client/viewer/controls/text_entry.h"
#include "client/viewer/logic/darkroom.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"

namespace throng::viewer {
namespace {

// The browser viewer has the same, in client/web/src/parameters/ramp_control.tsx.
constexpr std::pair<const char*, const char*> kNamedRamps[] = {
    {"Ember", "#7a1c28 #c8381e #f58a1f #ffd98a #fffbe8"},
    {"Glacier", "#24409a #2a7fc1 #5fd0dc #eaffff"},
    {"Moss", "#17594f #3c8c4a #a9c94a #fbf3b0"},
    {"Orchid", "#4a2f9e #b04ac0 #ff9ec4 #fff0e0"},
    {"Two poles", "#3c82e6 #f0f0f0 #e6503c"},
    {"Inks", "#14213d #1d6a7a #b3402a"},
    {"Greys", "#404040 #ffffff"}};

constexpr QSize kStripSize(256, 12);
constexpr int kRampSpacing = 3;

}  // namespace

RampEditor::RampEditor(const std::vector<const v1::Parameter*>& parts,
                       std::function<void(const v1::ParameterChange&)> on_edit)
    : on_edit_(std::move(on_edit)), strip_(PlainLabel()) {
  named_->setPlaceholderText("Custom");
  named_->setFixedSize(TextEntry::kWidth, theme::kRowHeight);
  QStringList initial;
  for (int index = 1; index <= kMostRampColours; ++index) {
    initial << QString::fromStdString(parts[index]->initial().string_value());
  }
  named_->Add(initial.join(' ').toStdString(), "Default");
  for (const auto& [title, colours] : kNamedRamps) named_->Add(colours, title);
  named_->OnPick([this](const std::string& names) {
    Colours colours;
    for (const QString& name : QString::fromStdString(names).split(' ')) colours << QColor(name);
    Edit(colours);
  });
  QLabel* caption = PlainLabel("Ramp");
  caption->setIndent(8);
  QBoxLayout* heading = Row(nullptr);
  heading->addWidget(caption, 1);
  heading->addWidget(named_);

  strip_->setScaledContents(true);
  strip_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  strip_->setFixedHeight(kStripSize.height());

  QBoxLayout* stops = Row(nullptr);
  stops->setSpacing(kRampSpacing);
  for (int index = 0; index < kMostRampColours; ++index) {
    swatches_.push_back(
        new Swatch(QString::fromStdString(RampKey(index)), [this, index](QColor colour) {
          Colours colours = colours_;
          if (index < colours.size()) colours[index] = colour;
          Edit(colours);
        }));
    swatches_.back()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    stops->addWidget(swatches_.back(), 1);
  }
  const auto add_button = [&](theme::Symbol symbol, const char* name, std::function<void()> act) {
    QToolButton* button = theme::IconButton(symbol, name, name);
    button->setFixedSize((TextEntry::kWidth - 2 * kRampSpacing) / 3, theme::kRowHeight);
    connect(button, &QToolButton::clicked, this, std::move(act));
    stops->addWidget(button);
    return button;
  };
  remove_ = add_button(theme::Symbol::kMinus, "Remove a colour", [this] { RemoveColour(); });
  add_ = add_button(theme::Symbol::kPlus, "Add a colour", [this] { AddColour(); });
  add_button(theme::Symbol::kSwap, "Reverse the ramp",
             [this] { Edit({colours_.rbegin(), colours_.rend()}); });

  QBoxLayout* column = TightColumn(this);
  column->setSpacing(kRampSpacing);
  column->addLayout(heading);
  column->addWidget(strip_);
  column->addLayout(stops);
  ShowColours({Qt::black, Qt::white});
}

void RampEditor::Show(const v1::Simulation& simulation) {
  const auto& params = simulation.params();
  const double count = params.contains(kRampCount) ? params.at(kRampCount).number_value() : 0;
  Colours colours;
  for (int index = 0; index < kMostRampColours && index < count; ++index) {
    const auto entry = params.find(RampKey(index));
    if (entry == params.end()) return;
    colours << QColor(QString::fromStdString(entry->second.string_value()));
  }
  if (colours.size() >= kLeastRampColours) ShowColours(colours);
}

void RampEditor::ShowColours(const Colours& colours) {
  if (std::exchange(colours_, colours) == colours) return;
  QStringList names;
  for (int index = 0; index < kMostRampColours; ++index) {
    swatches_[index]->setVisible(index < colours.size());
    if (index >= colours.size()) continue;
    swatches_[index]->Show(colours[index]);
    names << colours[index].name();
  }
  named_->Select(names.join(' ').toStdString());
  strip_->setPixmap(GradientStrip(kStripSize, colours));
  add_->setEnabled(colours.size() < kMostRampColours);
  remove_->setEnabled(colours.size() > kLeastRampColours);
}

void RampEditor::Edit(const Colours& colours) {
  v1::ParameterChange change;
  auto& params = *change.mutable_params();
  params[kRampCount].set_number_value(colours.size());
  for (int index = 0; index < colours.size(); ++index) {
    params[RampKey(index)].set_string_value(colours[index].name().toStdString());
  }
  ShowColours(colours);
  on_edit_(change);
}

void RampEditor::AddColour() {
  Colours colours = colours_;
  const qsizetype last = colours.size() - 1;
  colours.insert(last, theme::Mix(colours[last - 1], colours[last], 0.5));
  Edit(colours);
}

void RampEditor::RemoveColour() {
  Colours colours = colours_;
  colours.removeAt(colours.size() - 2);
  Edit(colours);
}

}  // namespace throng::viewer
