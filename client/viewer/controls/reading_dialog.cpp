#include "client/viewer/controls/reading_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QLocale>
#include <map>
#include <string>
#include <utility>

#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/labels.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

using google::protobuf::Value;

QComboBox* AddColumnChoice(QFormLayout& form, const std::string& field, const std::string& guess,
                           const v1::ReadingAdvice& advice) {
  auto* choice = new theme::Picker("Column for " + QString::fromStdString(field));
  choice->addItem("No column", QString());
  for (const std::string& header : advice.headers()) {
    choice->addItem(QString::fromStdString(header), QString::fromStdString(header));
  }
  const QString guessed = QString::fromStdString(guess);
  if (choice->findData(guessed) < 0 && !guess.empty()) choice->addItem(guessed, guessed);
  choice->setCurrentIndex(guess.empty() ? 0 : choice->findData(guessed));
  form.addRow(PlainLabel(QString::fromStdString(field)), choice);
  return choice;
}

QLineEdit* AddTimeField(QFormLayout& form, const std::string& column, const Value& time) {
  auto* field =
      new QLineEdit(time.has_number_value()
                        ? QString::number(time.number_value(), 'f', QLocale::FloatingPointShortest)
                        : QString::fromStdString(time.string_value()));
  const QString name = "Rows at " + QString::fromStdString(column);
  field->setObjectName(name);
  field->setAccessibleName(name);
  form.addRow(PlainLabel(name), field);
  return field;
}

}  // namespace

void AskHowToRead(QWidget& window, const QString& title, const v1::ReadingAdvice& advice,
                  std::function<void(const v1::Reading&)> accepted) {
  QDialog* dialog = MakeDialog(window, title);
  dialog->setMinimumWidth(460);
  auto* column = new QVBoxLayout(dialog);
  column->setContentsMargins(16, 14, 16, 14);
  column->setSpacing(10);
  column->addWidget(Paragraph(Sentence(advice.cause()), ""));
  auto* form = new QFormLayout;
  column->addLayout(form);

  const v1::Reading& advised = advice.reading();
  std::map<std::string, QComboBox*> choices;
  for (const auto& [field, guess] : std::map(advised.columns().begin(), advised.columns().end())) {
    choices[field] = AddColumnChoice(*form, field, guess, advice);
  }
  std::map<std::string, QLineEdit*> times;
  const auto& moment = advised.moment().struct_value().fields();
  for (const auto& [header, time] : std::map(moment.begin(), moment.end())) {
    times[header] = AddTimeField(*form, header, time);
  }

  AddDialogButtons(*dialog, *column, advised.fit() ? "Fit to the World" : "Read",
                   [=, accepted = std::move(accepted)] {
                     v1::Reading reading = advised;
                     for (const auto& [field, choice] : choices) {
                       (*reading.mutable_columns())[field] =
                           choice->currentData().toString().toStdString();
                     }
                     for (const auto& [header, field] : times) {
                       (*reading.mutable_moment()->mutable_struct_value()->mutable_fields())[header]
                           .set_string_value(field->text().toStdString());
                     }
                     accepted(reading);
                     dialog->accept();
                   });
  dialog->open();
}

}  // namespace throng::viewer
