#include <CLI/CLI.hpp>
#include <QApplication>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "client/lib/connection.h"
#include "client/lib/private_server.h"
#include "client/viewer/main_window.h"
#include "client/viewer/server_calls.h"
#include "client/viewer/theme.h"

namespace throng::viewer {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

struct Target {
  // Empty for a private server.
  std::string address;
  // Empty for the first one.
  std::string simulation;
};

int Fail(int status, const char* reason) {
  std::fprintf(stderr, "throng-viewer: %s\n", reason);
  return status;
}

// Either argument may be left out. Only an address can hold a colon.
Target Resolve(Target given) {
  const auto is_address = [](const std::string& text) { return text.find(':') != text.npos; };
  if (is_address(given.address)) return given;
  const std::string inherited = qEnvironmentVariable("THRONG_SERVER").toStdString();
  if (!given.address.empty() && (inherited.empty() || !given.simulation.empty())) {
    throw CLI::ValidationError("'" + given.address +
                               "' is not an address; give HOST:PORT, such as " +
                               client::kDefaultAddress);
  }
  return {.address = inherited, .simulation = given.address};
}

// Without a display Qt prints several lines and aborts. This makes it one line and an exit.
std::unique_ptr<QApplication> OpenDisplay(int& argc, char** argv) {
  const QtMessageHandler usual =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString&) {
        if (type != QtFatalMsg) return;
        std::_Exit(Fail(kFailure, "cannot open a display; `throng image` draws without one"));
      });
  auto application = std::make_unique<QApplication>(argc, argv);
  qInstallMessageHandler(usual);
  return application;
}

int Show(const Target& target, char** argv) {
  std::optional<client::PrivateServer> server;
  const client::Connection connection(target.address.empty() ? server.emplace().address()
                                                             : target.address);
  Greeting greeting = ServerCalls(connection).Greet(target.simulation);

  int argc = 1;  // The arguments were ours, not Qt's.
  const std::unique_ptr<QApplication> application = OpenDisplay(argc, argv);
  theme::Apply();
  MainWindow window(connection, std::move(greeting));
  window.show();
  return QApplication::exec();
}

int Run(int argc, char** argv) {
  CLI::App command("Shows a Throng simulation live, and steers it.", "throng-viewer");
  command.set_version_flag("--version", "throng-viewer " THRONG_VERSION);
  Target given;
  command.add_option("ADDRESS", given.address,
                     "The server, as HOST:PORT. Default: $THRONG_SERVER, or else a private one");
  command.add_option("SIMULATION", given.simulation,
                     "The simulation. Default: the server's first, or else a new one");
  try {
    command.parse(argc, argv);
    return Show(Resolve(given), argv);
  } catch (const CLI::Success& request) {
    return command.exit(request);
  } catch (const CLI::ParseError& error) {
    return Fail(kBadUsage, error.what());
  } catch (const client::CallError& error) {
    const bool bad_name = error.code() == grpc::StatusCode::NOT_FOUND ||
                          error.code() == grpc::StatusCode::INVALID_ARGUMENT;
    return Fail(bad_name ? kBadUsage : kFailure, error.what());
  }
}

}  // namespace
}  // namespace throng::viewer

int main(int argc, char** argv) {
  try {
    return throng::viewer::Run(argc, argv);
  } catch (const std::exception& error) {
    return throng::viewer::Fail(throng::viewer::kFailure, error.what());
  }
}
