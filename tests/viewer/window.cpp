#include "tests/viewer/window.h"

#include <QFile>
#include <QLabel>
#include <QTest>
#include <stdexcept>

namespace throng::viewer {
namespace {

QString ServerProgram() { return qEnvironmentVariable("THRONG_SERVER_PROGRAM", "throng-server"); }

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, kPatienceMilliseconds);
}

Canvas* CanvasOf(const QWidget& window) {
  return dynamic_cast<Canvas*>(user::Find<QWidget>(window, "canvas"));
}

bool Says(const QWidget& window, const QString& label_name, const QString& words) {
  const auto* label = window.findChild<QLabel*>(label_name);
  return label != nullptr && label->isVisible() && label->text().contains(words);
}

testing::AssertionResult WillSay(const QWidget& window, const QString& label_name,
                                 const QString& words) {
  if (Eventually([&] { return Says(window, label_name, words); }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "it says: " << user::Find<QLabel>(window, label_name)->text().toStdString();
}

QByteArray ReadFile(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

WindowTest::WindowTest() {
  server_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
  StartServer();
}

WindowTest::~WindowTest() { KillServer(); }

void WindowTest::StartServer(const QStringList& options) {
  KillServer();
  const QString address = QString::fromStdString(destination_.address);
  server_.start(ServerProgram(),
                QStringList{"--listen", address, "--log-level", "error"} + options);
  while (!server_.canReadLine()) {
    if (!server_.waitForReadyRead(kPatienceMilliseconds))
      throw std::runtime_error("no server came");
  }
  destination_.address = server_.readLine().trimmed().split(' ').back().toStdString();
  connection_ = std::make_unique<client::Connection>(
      client::Endpoint{destination_.address, destination_.token, destination_.ca_file});
}

void WindowTest::KillServer() {
  server_.kill();
  server_.waitForFinished(kPatienceMilliseconds);
}

Destination WindowTest::SecureServer() {
  const QString credentials = folder_.filePath("credentials");
  QProcess maker;
  maker.start(ServerProgram(), {"credentials", credentials, "--host", "localhost"});
  maker.waitForFinished(kPatienceMilliseconds);
  destination_.token = "full-0123456789abcdef0123456789abcdef";
  destination_.ca_file = credentials.toStdString() + "/cert.pem";
  Destination watcher = destination_;
  watcher.token = "view-0123456789abcdef0123456789abcdef";
  Write("credentials/tokens",
        QByteArray::fromStdString(destination_.token + '\n' + watcher.token + " view\n"));
  StartServer({"--credentials-dir", credentials});
  return watcher;
}

void WindowTest::Create(const std::string& name) const {
  v1::CreateSimulationRequest request;
  request.set_name(name);
  request.mutable_scene()->set_model("physarum");
  auto& params = *request.mutable_scene()->mutable_params();
  params["agents"].set_number_value(2000);
  params["width"].set_number_value(128);
  params["height"].set_number_value(96);
  connection_->Call(&Stub::CreateSimulation, request);
}

std::vector<v1::Simulation> WindowTest::List() const {
  const v1::ListSimulationsResponse listing = connection_->Call(&Stub::ListSimulations, {});
  return {listing.simulations().begin(), listing.simulations().end()};
}

v1::Simulation WindowTest::Get(const std::string& name) const {
  v1::GetSimulationRequest request;
  request.set_name(name);
  request.set_include_hash(true);
  return connection_->Call(&Stub::GetSimulation, request).simulation();
}

double WindowTest::Number(const std::string& name, const std::string& key) const {
  return Get(name).params().at(key).number_value();
}

std::string WindowTest::HashAfterStep(const std::string& name, int steps) const {
  v1::StepRequest request;
  request.set_name(name);
  request.set_steps(steps);
  request.set_include_hash(true);
  return connection_->Call(&Stub::Step, request).simulation().hash();
}

std::unique_ptr<MainWindow> WindowTest::ShowWindow() {
  auto window = std::make_unique<MainWindow>();
  window->resize(900, 400);
  window->show();
  return window;
}

std::unique_ptr<MainWindow> WindowTest::Open(const Opening& opening,
                                             const std::optional<Destination>& server) const {
  std::unique_ptr<MainWindow> window = ShowWindow();
  window->Connect(server.value_or(destination_), opening);
  if (!Eventually([&] { return CanvasOf(*window)->picture() != nullptr; })) {
    throw std::runtime_error("no picture came: " +
                             user::Find<QLabel>(*window, "notice")->text().toStdString());
  }
  return window;
}

std::unique_ptr<MainWindow> WindowTest::CreateAndOpen(const std::string& name) const {
  Create(name);
  return Open({name});
}

void WindowTest::AwaitCommands(const QWidget& window, const std::string& name) const {
  const double marker = Number(name, "exposure") == 1 ? 2 : 1;
  user::Type(window, "exposure", QString::number(marker));
  ASSERT_TRUE(Eventually([&] { return Number(name, "exposure") == marker; }));
}

QString WindowTest::Write(const QString& name, const QByteArray& text) const {
  QFile file(folder_.filePath(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(text) < 0)
    throw std::runtime_error("cannot write");
  return file.fileName();
}

}  // namespace throng::viewer
