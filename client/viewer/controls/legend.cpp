#include "client/viewer/controls/legend.h"

#include <QGridLayout>
#include <QLabel>
#include <algorithm>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/logic/kinds.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// A scale with no more colours than this has one for each value.
constexpr int kMostSwatches = 8;
constexpr QSize kRampSize(170, 10);
constexpr QSize kSwatchSize(10, 10);

// The field that has that column. It is blank if kinds differ in its type.
v1::Field FieldOf(const v1::Model& model, const std::string& column) {
  v1::Field found;
  for (const v1::AgentKind& kind : client::KindsOf(model)) {
    for (const v1::Field& field : kind.fields()) {
      if (std::ranges::count(field.columns(), column) == 0) continue;
      if (found.type() && found.type() != field.type()) return {};
      found = field;
    }
  }
  return found;
}

QList<QColor> ColoursOf(const v1::ColourScale& scale) {
  QList<QColor> colours;
  for (const std::string& name : scale.colours()) colours << QColor(QString::fromStdString(name));
  return colours;
}

}  // namespace

Legend::Legend()
    : title_(PlainLabel()), ramp_(PlainLabel()), least_(PlainLabel()), most_(PlainLabel()) {
  setObjectName("legend");
  theme::SetRole(this, "card");
  title_->setObjectName("legend title");
  title_->setStyleSheet("font-weight: bold");
  least_->setObjectName("legend least");
  most_->setObjectName("legend most");

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(12, 8, 12, 9);
  grid->setVerticalSpacing(4);
  grid->setColumnStretch(1, 1);
  grid->addWidget(title_, 0, 0, 1, 3);
  grid->addWidget(ramp_, 1, 0, 1, 3);
  grid->addWidget(least_, 2, 0, 1, 2);
  grid->addWidget(most_, 2, 2, Qt::AlignRight);
  ramp_->setScaledContents(true);
  for (int index = 0; index < kMostSwatches; ++index) {
    const Entry swatch{PlainLabel(), PlainLabel()};
    swatch.caption->setObjectName(QString("legend %1").arg(index));
    grid->addWidget(swatch.colour, 3 + index, 0);
    grid->addWidget(swatch.caption, 3 + index, 1, 1, 2);
    swatches_ << swatch;
  }
  hide();
}

void Legend::Show(const v1::Model& model, const v1::ColourScale& scale) {
  if (scale.colours().empty()) return hide();
  const bool few = scale.colours_size() <= kMostSwatches;
  title_->setText(Humanise(scale.column()));
  const QList<QColor> colours = ColoursOf(scale);
  ramp_->setPixmap(GradientStrip(kRampSize, colours));
  least_->setText(FormatNumber(scale.least(), 4));
  most_->setText(FormatNumber(scale.most(), 4));
  for (QLabel* label : {ramp_, least_, most_}) label->setVisible(!few);

  const v1::Field field = FieldOf(model, scale.column());
  const double step = (scale.most() - scale.least()) / std::max(scale.colours_size() - 1, 1);
  for (int index = 0; index < kMostSwatches; ++index) {
    const auto [colour, caption] = swatches_[index];
    const bool shown = few && index < scale.colours_size();
    for (QLabel* label : {colour, caption}) label->setVisible(shown);
    if (!shown) continue;
    colour->setPixmap(GradientStrip(kSwatchSize, {colours[index]}));
    caption->setText(ValueText(model, field, scale.least() + index * step));
  }
  show();
}

}  // namespace throng::viewer
