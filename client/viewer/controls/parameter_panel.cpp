#include "client/viewer/controls/parameter_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <map>
#include <utility>

#include "client/viewer/controls/make_editor.h"
#include "client/viewer/controls/ramp_editor.h"
#include "client/viewer/logic/darkroom.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr int kRowSpacing = 3;
constexpr const char* kResetMark = " *";

QString Caption(const v1::Parameter& parameter) {
  return Humanise(parameter.name()) + (parameter.needs_reset() ? kResetMark : "");
}

QString Help(const v1::Parameter& parameter) {
  QString facts = QString::fromStdString(parameter.name());
  if (parameter.min_size() == 1 && parameter.max_size() == 1) {
    facts += QString(": %1 to %2 %3")
                 .arg(FormatNumber(parameter.min(0)), FormatNumber(parameter.max(0)),
                      QString::fromStdString(parameter.unit()));
  }
  QStringList lines = {QString::fromStdString(parameter.help()), facts};
  if (parameter.needs_reset()) lines << "Changing it resets the simulation.";
  return lines.join('\n');
}

}  // namespace

ParameterPanel::ParameterPanel(v1::Model model, Actions actions)
    : model_(std::move(model)),
      actions_(std::move(actions)),
      awaiting_reset_(Paragraph("", "warning")) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 14, 2, 14);
  column->setSpacing(kRowSpacing);
  AddHeader(*column);

  const std::vector<const v1::Parameter*> ramp_parts = RampParameters(model_);
  // Groups stand in the order of their first parameters.
  std::map<std::string, QBoxLayout*> groups;
  for (const v1::Parameter& parameter : model_.parameters()) {
    QBoxLayout*& group = groups[parameter.group()];
    if (group == nullptr) {
      group = new QVBoxLayout;
      group->setContentsMargins(0, 14, 0, 0);
      group->addWidget(PlainLabel(Humanise(parameter.group()).toUpper(), "heading"));
      group->addSpacing(2);
      column->addLayout(group);
    }
    if (std::ranges::count(ramp_parts, &parameter) == 0) {
      group->addWidget(MakeControl(parameter));
    } else if (ramp_ == nullptr) {
      group->addWidget(MakeRamp(ramp_parts));
    }
  }

  if (std::ranges::any_of(model_.parameters(), &v1::Parameter::needs_reset)) {
    column->addSpacing(12);
    column->addWidget(Paragraph("* Changing it resets the simulation.", "dim"));
  }
  column->addStretch();
}

void ParameterPanel::Show(const v1::Simulation& simulation) {
  for (Control& control : controls_) {
    control.at_default = true;
    for (const Slot& slot : control.slots) {
      const auto entry = simulation.params().find(slot.key);
      if (entry == simulation.params().end()) continue;
      if (slot.editor != nullptr) slot.editor->Show(entry->second);
      control.at_default &= Same(entry->second, slot.initial);
    }
    control.revert_button->setVisible(!control.at_default);
  }
  if (ramp_ != nullptr) ramp_->Show(simulation);
  TintBySpecies(simulation);

  QStringList waiting;
  for (const std::string& name : simulation.awaiting_reset()) waiting << Humanise(name);
  awaiting_reset_->setText("Waiting for a reset: " + waiting.join(", "));
  awaiting_reset_->setVisible(!waiting.isEmpty());
}

void ParameterPanel::AddHeader(QBoxLayout& column) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 0, theme::kRowHeight, 4);
  row->setSpacing(4);
  QLabel* title = Paragraph(QString::fromStdString(model_.title()), "title");
  title->setToolTip(PlainTooltip(QString::fromStdString(model_.credit())));
  row->addWidget(title, 1);

  const auto add_button = [&](const char* name, const char* help, std::function<void()> action) {
    auto* button = new QPushButton(name);
    button->setObjectName(name);
    button->setToolTip(help);
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, this, std::move(action));
    row->addWidget(button);
  };
  if (std::ranges::any_of(model_.parameters(), &v1::Parameter::mutate_size)) {
    add_button("Mutate", "Draw new behaviour at random", actions_.mutate);
  }
  add_button("Defaults", "Give every parameter its default", [this] { RevertAll(); });

  column.addLayout(row);
  column.addWidget(Paragraph(QString::fromStdString(model_.summary()), "dim"));
  column.addWidget(awaiting_reset_);
}

QWidget* ParameterPanel::MakeControl(const v1::Parameter& parameter) {
  Control& control = controls_.emplace_back(Control{.parameter = &parameter});
  auto* rows = new QVBoxLayout;
  rows->setSpacing(kRowSpacing);
  if (parameter.per() == v1::PER_UNSPECIFIED) {
    rows->addWidget(AddSlot(control, {}, Caption(parameter)));
  } else {
    QLabel* caption = PlainLabel(Caption(parameter));
    caption->setFixedHeight(theme::kRowHeight - kRowSpacing);
    rows->addWidget(caption);
    if (parameter.per() == v1::PER_PAIR) {
      rows->addLayout(MakeMatrix(control));
    } else {
      for (int species = 0; species < model_.species_size(); ++species) {
        rows->addWidget(AddSlot(control, {species}, Humanise(model_.species(species))));
      }
    }
    rows->addSpacing(kRowSpacing);
  }
  return WithRevertButton(rows, Help(parameter));
}

QWidget* ParameterPanel::MakeRamp(const std::vector<const v1::Parameter*>& parts) {
  Control& control = controls_.emplace_back(Control{.parameter = parts.front()});
  for (const v1::Parameter* part : parts) {
    control.slots.push_back({part->name(), part->initial(), -1, nullptr});
  }
  ramp_ = new RampEditor(parts, actions_.set_parameters);
  auto* rows = new QVBoxLayout;
  rows->addWidget(ramp_);
  return WithRevertButton(rows,
                          "The colours for colour_by, from its least value to its greatest.\n"
                          "ramp_colours, and ramp_1 to ramp_5");
}

QWidget* ParameterPanel::WithRevertButton(QLayout* rows, const QString& help) {
  Control& control = controls_.back();
  QToolButton* revert = theme::IconButton(
      theme::Symbol::kRevert, QString::fromStdString("revert " + control.parameter->name()),
      "Back to the default");
  revert->setAutoRaise(true);
  revert->setFixedSize(theme::kRowHeight - 2, theme::kRowHeight);
  QSizePolicy keep_place = revert->sizePolicy();
  keep_place.setRetainSizeWhenHidden(true);
  revert->setSizePolicy(keep_place);
  connect(revert, &QToolButton::clicked, this,
          [this, index = controls_.size() - 1] { Revert(controls_[index]); });
  control.revert_button = revert;

  auto* widget = new QWidget;
  widget->setToolTip(PlainTooltip(help));
  auto* layout = new QHBoxLayout(widget);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->addLayout(rows, 1);
  layout->addWidget(revert, 0, Qt::AlignTop);
  return widget;
}

QLayout* ParameterPanel::MakeMatrix(Control& control) {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(4);
  grid->setVerticalSpacing(7);
  for (int row = 0; row < model_.species_size(); ++row) {
    const QString name = Humanise(model_.species(row));
    QLabel* column_heading = PlainLabel(name, "dim");
    column_heading->setAlignment(Qt::AlignCenter);
    column_heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid->addWidget(column_heading, 0, row + 1);
    grid->setColumnStretch(row + 1, 1);
    grid->addWidget(PlainLabel(name + " →", "dim"), row + 1, 0);
    for (int column = 0; column < model_.species_size(); ++column) {
      grid->addWidget(AddSlot(control, {row, column}, ""), row + 1, column + 1);
    }
  }
  return grid;
}

Editor* ParameterPanel::AddSlot(Control& control, const std::vector<int>& species,
                                const QString& caption) {
  const v1::Parameter& parameter = *control.parameter;
  std::string key = parameter.name();
  const Value* initial = &parameter.initial();
  for (const int index : species) {
    key += '.' + std::to_string(index);
    if (index < initial->list_value().values_size()) initial = &initial->list_value().values(index);
  }

  const auto on_edit = [this, key, reset = parameter.needs_reset()](const Value& value) {
    v1::ParameterChange change;
    (*change.mutable_params())[key] = value;
    change.set_reset(reset);
    actions_.set_parameters(change);
  };
  Editor* editor = MakeEditor({.parameter = parameter,
                               .key = QString::fromStdString(key),
                               .caption = caption,
                               .cell = species.size() == 2,
                               .on_edit = on_edit});
  control.slots.push_back({key, *initial, species.size() == 1 ? species.front() : -1, editor});
  return editor;
}

void ParameterPanel::Revert(const Control& control) const {
  v1::ParameterChange change;
  for (const Slot& slot : control.slots) (*change.mutable_params())[slot.key] = slot.initial;
  change.set_reset(control.parameter->needs_reset());
  actions_.set_parameters(change);
}

void ParameterPanel::RevertAll() const {
  v1::ParameterChange change;
  change.set_preset("default");
  change.set_reset(std::ranges::any_of(controls_, [](const Control& control) {
    return control.parameter->needs_reset() && !control.at_default;
  }));
  actions_.set_parameters(change);
}

// If the model has a colour for each species, every species' sliders wear it.
void ParameterPanel::TintBySpecies(const v1::Simulation& simulation) {
  const auto colours = std::ranges::find_if(controls_, [](const Control& control) {
    return control.parameter->type() == v1::Parameter::TYPE_COLOUR &&
           control.parameter->per() == v1::PER_SPECIES;
  });
  if (colours == controls_.end()) return;
  for (const Control& control : controls_) {
    for (const Slot& slot : control.slots) {
      if (slot.species < 0) continue;
      const auto entry = simulation.params().find(colours->slots[slot.species].key);
      if (entry == simulation.params().end()) continue;
      const QColor tint(QString::fromStdString(entry->second.string_value()));
      if (tint.isValid()) slot.editor->SetTint(tint);
    }
  }
}

}  // namespace throng::viewer
