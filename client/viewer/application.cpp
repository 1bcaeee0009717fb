#include "client/viewer/application.h"

#include <QApplication>
#include <QTimer>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

#include "client/lib/channel.h"
#include "client/lib/os/signals.h"
#include "client/lib/os/terminal.h"
#include "client/viewer/arguments.h"
#include "client/viewer/look/theme.h"
#include "client/viewer/main_window.h"

namespace throng::viewer {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr std::chrono::milliseconds kInterruptionPoll(200);

std::atomic<bool> interrupted = false;

int Fail(const Failure& failure) {
  std::fprintf(stderr, "throng-viewer: %s\n", failure.reason.c_str());
  return failure.kind == Failure::Kind::kBadInput ? kBadUsage : kFailure;
}

// Without a display Qt prints several lines and aborts. This makes it one line and an exit.
std::unique_ptr<QApplication> OpenDisplay(int& argc, char** argv) {
  const QtMessageHandler usual =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString&) {
        if (type != QtFatalMsg) return;
        std::_Exit(Fail({.reason = "cannot open a display; `throng image` draws without one"}));
      });
  auto application = std::make_unique<QApplication>(argc, argv);
  qInstallMessageHandler(usual);
  return application;
}

int ShowWindow(const Arguments& arguments, char** argv) {
  client::os::OnInterruption([] { interrupted = true; }, [] { std::_Exit(kFailure); });
  client::os::SurviveFileSizeLimit();
  int argc = 1;  // The arguments were ours, not Qt's.
  const std::unique_ptr<QApplication> application = OpenDisplay(argc, argv);
  QApplication::setOrganizationName("throng");
  QApplication::setApplicationName("throng-viewer");
  QApplication::setDesktopFileName("throng-viewer");
  theme::Apply();
  MainWindow window;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    if (!interrupted) return;
    window.Interrupt();
    QApplication::exit(kFailure);
  });
  watch.start(kInterruptionPoll);

  const auto failed = [&](Failure failure) {
    const std::string& name = arguments.opening.name;
    // A viewer that is installed alone has no server of its own to start.
    if (failure.kind == Failure::Kind::kNoServerProgram && name.empty()) {
      window.AskForServer();
      return;
    }
    if (failure.kind == Failure::Kind::kCutShort) return;
    if (failure.kind == Failure::Kind::kBadInput && arguments.destination.is_private() &&
        !arguments.opening.has_overrides() && name.find_first_of("./\\") == std::string::npos) {
      failure.reason += " (a server is given as HOST:PORT)";
    }
    QApplication::exit(Fail(failure));
  };
  if (!arguments.ask) window.Connect(arguments.destination, arguments.opening, failed);
  window.show();
  if (arguments.ask) window.AskForServer();
  return QApplication::exec();
}

}  // namespace

int RunApplication(int argc, char** argv) {
  client::os::PrepareStandardStreams();
  client::SilenceGrpcLog();
  try {
    const std::optional<Arguments> arguments = ParseArguments(argc, argv);
    return arguments ? ShowWindow(*arguments, argv) : 0;
  } catch (const std::exception& error) {
    return Fail(Failure::Of(error));
  }
}

}  // namespace throng::viewer
