#pragma once

#include <gtest/gtest.h>

#include <QProcess>
#include <QTemporaryDir>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/lib/connection.h"
#include "client/viewer/main_window.h"
#include "client/viewer/picture/canvas.h"
#include "tests/viewer/user.h"

// The real window on the real server. What the window does is checked through the API.
namespace throng::viewer {

using Stub = client::Connection::Stub;

// Only a failing test waits this long.
inline constexpr int kPatienceMilliseconds = 60'000;

bool Eventually(const std::function<bool()>& condition);
Canvas* CanvasOf(const QWidget& window);
// Whether the label is showing, with those words.
bool Says(const QWidget& window, const QString& label_name, const QString& words);
// Waits for that, and otherwise tells what it says instead.
testing::AssertionResult WillSay(const QWidget& window, const QString& label_name,
                                 const QString& words);
QByteArray ReadFile(const QString& path);

class WindowTest : public testing::Test {
 protected:
  WindowTest();
  ~WindowTest() override;

  // Kills any earlier one, and takes its port.
  void StartServer(const QStringList& options = {});
  void KillServer();
  // Restarts it with TLS and tokens, and returns the way in for a watcher.
  Destination SecureServer();

  // A small Physarum, paused.
  void Create(const std::string& name) const;
  std::vector<v1::Simulation> List() const;
  v1::Simulation Get(const std::string& name) const;
  double Number(const std::string& name, const std::string& key) const;
  std::string HashAfterStep(const std::string& name, int steps = 1) const;

  static std::unique_ptr<MainWindow> ShowWindow();
  // These return once the window shows a picture.
  std::unique_ptr<MainWindow> Open(const Opening& opening,
                                   const std::optional<Destination>& server = {}) const;
  std::unique_ptr<MainWindow> CreateAndOpen(const std::string& name) const;

  // Commands on a stream keep their order, so once a new one shows, the earlier ones are applied.
  // This one changes only the look.
  void AwaitCommands(const QWidget& window, const std::string& name) const;

  QString Write(const QString& name, const QByteArray& text) const;

  const QTemporaryDir folder_;
  QProcess server_;
  // With every right.
  Destination destination_{.address = "127.0.0.1:0"};
  std::unique_ptr<client::Connection> connection_;
};

}  // namespace throng::viewer
