#include "client/viewer/controls/swatch.h"

#include <QColorDialog>
#include <utility>

#include "client/viewer/look/theme.h"

namespace throng::viewer {

Swatch::Swatch(const QString& name, std::function<void(QColor)> on_edit) {
  setObjectName(name);
  setAccessibleName(name);
  setFixedHeight(theme::kRowHeight);
  connect(this, &QToolButton::clicked, this, [this, on_edit = std::move(on_edit)] {
    // A child of the swatch would take on its style sheet.
    auto* dialog = new QColorDialog(colour_, parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::currentColorChanged, this, on_edit);
    connect(dialog, &QDialog::rejected, this, [on_edit, original = colour_] { on_edit(original); });
    dialog->open();
  });
}

void Swatch::Show(QColor colour) {
  if (std::exchange(colour_, colour) == colour) return;
  setStyleSheet(QString("QToolButton { background: %1; border-color: %2; }"
                        "QToolButton:focus { border-color: %3; }")
                    .arg(colour.name(), theme::kRaised.name(), theme::kText.name()));
}

}  // namespace throng::viewer
