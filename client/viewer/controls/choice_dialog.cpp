#include "client/viewer/controls/choice_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QPushButton>

#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {

void AskWhich(QWidget& window, const QString& title, const QString& question,
              const std::vector<Choice>& choices,
              const std::function<void(const std::string&)>& chosen) {
  if (choices.size() == 1) return chosen(choices.front().name);
  QDialog* dialog = MakeDialog(window, title);
  dialog->setMinimumWidth(320);
  auto* column = new QVBoxLayout(dialog);
  column->setContentsMargins(16, 14, 16, 14);
  column->addWidget(Paragraph(question, ""));
  const auto add_button = [&](const QString& label) {
    auto* button = new QPushButton(label);
    button->setObjectName(label);
    QObject::connect(button, &QPushButton::clicked, dialog, &QDialog::close);
    return button;
  };

  column->addSpacing(4);
  for (const Choice& choice : choices) {
    QPushButton* button = add_button(Humanise(choice.name));
    button->setToolTip(PlainTooltip(QString::fromStdString(choice.help)));
    QObject::connect(button, &QPushButton::clicked, dialog,
                     [chosen, name = choice.name] { chosen(name); });
    column->addWidget(button);
  }
  column->addSpacing(4);
  column->addWidget(add_button("Cancel"), 0, Qt::AlignRight);
  dialog->open();
}

}  // namespace throng::viewer
