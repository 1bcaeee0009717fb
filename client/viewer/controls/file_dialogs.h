#pragma once

#include <QString>
#include <QStringList>
#include <functional>

class QWidget;

// The system's file dialogs. They start in the folder that was used last, and return at once:
// `chosen` is called later, or never.
namespace throng::viewer {

using OnPath = std::function<void(const QString& path)>;

// A filter is like "Scenes (*.toml)".
void AskFileToOpen(QWidget& parent, const QString& title, const QStringList& filters,
                   OnPath chosen);
void AskFolder(QWidget& parent, const QString& title, OnPath chosen);
// Each filter has one extension, which a name without any gets.
void AskFileToSave(QWidget& parent, const QString& title, const QStringList& filters,
                   const QString& stem, OnPath chosen);

}  // namespace throng::viewer
