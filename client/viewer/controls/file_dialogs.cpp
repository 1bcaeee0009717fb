#include "client/viewer/controls/file_dialogs.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QSettings>
#include <utility>

namespace throng::viewer {
namespace {

constexpr const char* kFolderKey = "folder";

QString SuffixOf(const QString& filter) { return filter.section("*.", -1).chopped(1); }

QFileDialog* MakeFileDialog(QWidget& parent, const QString& title, OnPath chosen) {
  auto* dialog = new QFileDialog(&parent, title, QSettings().value(kFolderKey).toString());
  dialog->setObjectName(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, &parent,
                   [chosen = std::move(chosen)](const QString& path) {
                     QSettings().setValue(kFolderKey, QFileInfo(path).absolutePath());
                     chosen(path);
                   });
  return dialog;
}

}  // namespace

void AskFileToOpen(QWidget& parent, const QString& title, const QStringList& filters,
                   OnPath chosen) {
  QFileDialog* dialog = MakeFileDialog(parent, title, std::move(chosen));
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setNameFilters(filters + QStringList("All files (*)"));
  dialog->open();
}

void AskFolder(QWidget& parent, const QString& title, OnPath chosen) {
  QFileDialog* dialog = MakeFileDialog(parent, title, std::move(chosen));
  dialog->setFileMode(QFileDialog::Directory);
  dialog->setOption(QFileDialog::ShowDirsOnly);
  dialog->open();
}

void AskFileToSave(QWidget& parent, const QString& title, const QStringList& filters,
                   const QString& stem, OnPath chosen) {
  QFileDialog* dialog = MakeFileDialog(parent, title, std::move(chosen));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  dialog->setDefaultSuffix(SuffixOf(filters.front()));
  dialog->selectFile(stem + '.' + dialog->defaultSuffix());
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                   [dialog](const QString& filter) { dialog->setDefaultSuffix(SuffixOf(filter)); });
  dialog->open();
}

}  // namespace throng::viewer
