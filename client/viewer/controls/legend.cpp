#include "client/viewer/controls/legend.h"

#include <QGridLayout>
#include <QImage>
#include <QLabel>
#include <algorithm>
#include <cmath>
#include <optional>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/logic/kinds.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// A column with no more whole values than this gets a swatch for each.
constexpr int kMostSwatches = 8;
constexpr QSize kRampSize(170, 10);
constexpr QSize kSwatchSize(10, 10);

// The field of that column, if it holds whole numbers of one type in every kind that has it.
std::optional<v1::Field> WholeField(const v1::Model& model, const std::string& column) {
  std::optional<v1::Field> found;
  for (const v1::AgentKind& kind : client::KindsOf(model)) {
    for (const v1::Field& field : kind.fields()) {
      if (std::ranges::count(field.columns(), column) == 0) continue;
      const v1::DataType type = field.type();
      const bool whole =
          type == v1::DATA_TYPE_UINT || type == v1::DATA_TYPE_INT || type == v1::DATA_TYPE_BOOL;
      if (!whole || (found && found->type() != type)) return std::nullopt;
      found = field;
    }
  }
  return found;
}

// The scale's colours from one share of the way along it to another.
QPixmap Strip(const v1::ColourScale& scale, double from, double to, QSize size) {
  QImage strip(size.width(), 1, QImage::Format_RGB32);
  for (int x = 0; x < size.width(); ++x) {
    const double place = std::lerp(from, to, x / (size.width() - 1.0)) * (scale.colours_size() - 1);
    const auto stop = [&](double index) {
      return QColor(QString::fromStdString(scale.colours(static_cast<int>(index))));
    };
    strip.setPixelColor(x, 0,
                        theme::Mix(stop(place), stop(std::ceil(place)), place - std::floor(place)));
  }
  return QPixmap::fromImage(strip.scaled(size));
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
    const Swatch swatch{PlainLabel(), PlainLabel()};
    swatch.caption->setObjectName(QString("legend %1").arg(index));
    grid->addWidget(swatch.colour, 3 + index, 0);
    grid->addWidget(swatch.caption, 3 + index, 1, 1, 2);
    swatches_ << swatch;
  }
  hide();
}

void Legend::Show(const v1::Model& model, const v1::ColourScale& scale) {
  if (scale.colours().empty()) return hide();
  const std::optional<v1::Field> field = WholeField(model, scale.column());
  const double span = scale.most() - scale.least();
  const bool few = span == 0 || (field && span > 0 && span < kMostSwatches);

  title_->setText(Humanise(scale.column()));
  ramp_->setPixmap(Strip(scale, 0, 1, kRampSize));
  least_->setText(FormatNumber(scale.least(), 4));
  most_->setText(FormatNumber(scale.most(), 4));
  for (QLabel* label : {ramp_, least_, most_}) label->setVisible(!few);
  for (int index = 0; index < kMostSwatches; ++index) {
    const auto [colour, caption] = swatches_[index];
    const bool shown = few && index <= span;
    for (QLabel* label : {colour, caption}) label->setVisible(shown);
    if (!shown) continue;
    const double share = span == 0 ? 0.5 : index / span;
    const double value = scale.least() + index;
    colour->setPixmap(Strip(scale, share, share, kSwatchSize));
    caption->setText(field ? ValueText(model, *field, value) : FormatNumber(value, 4));
  }
  show();
}

}  // namespace throng::viewer
