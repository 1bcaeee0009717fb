#include "client/viewer/controls/make_editor.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <array>
#include <utility>
#include <vector>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/controls/number_editor.h"
#include "client/viewer/controls/swatch.h"
#include "client/viewer/controls/text_entry.h"
#include "client/viewer/logic/darkroom.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

Value TextValue(const std::string& text) {
  Value value;
  value.set_string_value(text);
  return value;
}

// Starts a row with the caption at the left. What is added to it goes to the right.
QBoxLayout* CaptionedRow(QWidget* editor, const Editor::Setup& setup) {
  auto* row = new QHBoxLayout(editor);
  row->setContentsMargins({});
  row->setSpacing(4);
  if (!setup.cell) {
    QLabel* caption = PlainLabel(setup.caption);
    caption->setIndent(8);
    row->addWidget(caption, 1);
  }
  return row;
}

class Switch : public QAbstractButton {
 public:
  Switch() {
    setCheckable(true);
    setFixedSize(36, theme::kRowHeight);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme::kAccent) : QPen(Qt::NoPen));
    const bool lit = isChecked() && isEnabled();
    painter.setBrush(lit ? theme::Mix(theme::kField, theme::kAccent, 0.7) : theme::kRaised);
    painter.drawRoundedRect(QRectF(1.5, 3.5, 33, 17), 8.5, 8.5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(lit ? theme::kText : theme::kDim);
    painter.drawEllipse(QPointF(isChecked() ? 26 : 10, 12), 6, 6);
  }
};

class BoolEditor : public Editor {
 public:
  explicit BoolEditor(const Setup& setup) {
    switch_->setObjectName(setup.key);
    switch_->setAccessibleName(setup.key);
    CaptionedRow(this, setup)->addWidget(switch_);
    connect(switch_, &Switch::clicked, this, [on_edit = setup.on_edit](bool on) {
      Value value;
      value.set_bool_value(on);
      on_edit(value);
    });
  }

  void Show(const Value& value) override { switch_->setChecked(value.bool_value()); }

 private:
  Switch* switch_ = new Switch;
};

class ChoiceEditor : public Editor {
 public:
  explicit ChoiceEditor(const Setup& setup) : picker_(new theme::Picker(setup.key)) {
    for (const auto& choice : setup.parameter.choices()) picker_->Add(choice, Humanise(choice));
    picker_->setFixedHeight(theme::kRowHeight);
    if (!setup.cell)
      picker_->setMinimumWidth(std::max(TextEntry::kWidth, picker_->sizeHint().width()));
    picker_->OnPick([on_edit = setup.on_edit](const auto& choice) { on_edit(TextValue(choice)); });
    CaptionedRow(this, setup)->addWidget(picker_);
  }

  void Show(const Value& value) override { picker_->Select(value.string_value()); }

 private:
  theme::Picker* picker_;
};

class ColourEditor : public Editor {
 public:
  explicit ColourEditor(const Setup& setup) {
    const auto edit = [on_edit = setup.on_edit](const QString& text) {
      on_edit(TextValue(text.toStdString()));
    };
    entry_ = new TextEntry(setup.key, "", edit);
    swatch_ = new Swatch(setup.key, [edit](QColor colour) { edit(colour.name()); });
    swatch_->setFixedWidth(40);
    if (!setup.cell) entry_->setFixedWidth(TextEntry::kWidth);
    QBoxLayout* row = CaptionedRow(this, setup);
    row->addWidget(swatch_);
    row->addWidget(entry_);
  }

  void Show(const Value& value) override {
    const QColor colour(QString::fromStdString(value.string_value()));
    if (!colour.isValid()) return;
    entry_->Show(colour.name());
    swatch_->Show(colour);
  }

 private:
  TextEntry* entry_;
  Swatch* swatch_;
};

// The two ends of colour_range. They may be of any size, so no slider would suit them.
class RangeEditor : public Editor {
 public:
  explicit RangeEditor(const Setup& setup) {
    QBoxLayout* row = CaptionedRow(this, setup);
    for (const int end : {0, 1}) {
      const auto edit = [this, end, on_edit = setup.on_edit](const QString& text) {
        if (text.isEmpty()) {
          range_ = automatic_;
        } else {
          *range_.mutable_list_value()->mutable_values(end) = TypedNumber(text);
        }
        on_edit(range_);
      };
      entries_[end] = new TextEntry(setup.key + (end == 0 ? ".from" : ".to"), "", edit);
      entries_[end]->setFixedWidth(kEntryWidth);
      entries_[end]->setPlaceholderText("auto");
      if (end == 1) row->addWidget(PlainLabel("to", "dim"));
      row->addWidget(entries_[end]);
      automatic_.mutable_list_value()->add_values()->set_number_value(0);
    }
    range_ = automatic_;
  }

  void Show(const Value& value) override {
    if (value.list_value().values_size() != 2) return;
    range_ = value;
    for (const int end : {0, 1}) {
      const double number = value.list_value().values(end).number_value();
      entries_[end]->Show(Same(value, automatic_) ? "" : FormatNumber(number));
    }
  }

 private:
  static constexpr int kEntryWidth = 80;

  std::array<TextEntry*, 2> entries_{};
  Value automatic_;
  Value range_;
};

class VectorEditor : public Editor {
 public:
  explicit VectorEditor(const Setup& setup) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    for (int index = 0; index < ComponentCount(setup.parameter); ++index) {
      const QChar axis = kAxes.at(index);
      const auto edit = [this, index, on_edit = setup.on_edit](const Value& component) {
        if (index >= vector_.list_value().values_size()) return;
        *vector_.mutable_list_value()->mutable_values(index) = component;
        on_edit(vector_);
      };
      components_.push_back(new NumberEditor({.parameter = setup.parameter,
                                              .key = setup.key + '.' + axis,
                                              .caption = setup.caption + ' ' + axis,
                                              .cell = setup.cell,
                                              .on_edit = edit},
                                             index));
      column->addWidget(components_.back());
    }
  }

  void Show(const Value& value) override {
    if (std::cmp_not_equal(value.list_value().values_size(), components_.size())) return;
    vector_ = value;
    for (size_t index = 0; index < components_.size(); ++index) {
      components_[index]->Show(value.list_value().values(index));
    }
  }

 private:
  static constexpr std::array kAxes = {'x', 'y', 'z', 'w'};

  // The length of the innermost list of the default.
  static int ComponentCount(const v1::Parameter& parameter) {
    const google::protobuf::ListValue* list = &parameter.initial().list_value();
    while (list->values_size() > 0 && list->values(0).has_list_value()) {
      list = &list->values(0).list_value();
    }
    return std::min<int>(list->values_size(), kAxes.size());
  }

  std::vector<NumberEditor*> components_;
  Value vector_;
};

}  // namespace

Editor* MakeEditor(const Editor::Setup& setup) {
  switch (setup.parameter.type()) {
    case v1::Parameter::TYPE_BOOL:
      return new BoolEditor(setup);
    case v1::Parameter::TYPE_CHOICE:
      return new ChoiceEditor(setup);
    case v1::Parameter::TYPE_COLOUR:
      return new ColourEditor(setup);
    case v1::Parameter::TYPE_VECTOR:
      if (setup.parameter.name() == kColourRange && client::IsDarkrooms(setup.parameter)) {
        return new RangeEditor(setup);
      }
      return new VectorEditor(setup);
    default:
      return new NumberEditor(setup);
  }
}

}  // namespace throng::viewer
