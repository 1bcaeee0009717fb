#include "client/viewer/logic/recent_servers.h"

#include <QFileInfo>
#include <QSettings>
#include <algorithm>

namespace throng::viewer {
namespace {

constexpr const char* kKey = "servers";
constexpr int kMostKept = 8;

void StoreServers(const std::vector<Destination>& servers) {
  QSettings settings;
  settings.remove(kKey);
  settings.beginWriteArray(kKey);
  for (int index = 0; index < std::min<int>(servers.size(), kMostKept); ++index) {
    const QString ca_file = QString::fromStdString(servers[index].ca_file);
    settings.setArrayIndex(index);
    settings.setValue("address", QString::fromStdString(servers[index].address));
    settings.setValue("ca_file", ca_file.isEmpty() ? "" : QFileInfo(ca_file).absoluteFilePath());
  }
  settings.endArray();
}

std::vector<Destination> Without(const std::string& address) {
  std::vector<Destination> servers = RecentServers();
  std::erase_if(servers, [&](const Destination& server) { return server.address == address; });
  return servers;
}

}  // namespace

std::vector<Destination> RecentServers() {
  QSettings settings;
  std::vector<Destination> servers;
  const int count = std::min(settings.beginReadArray(kKey), kMostKept);
  for (int index = 0; index < count; ++index) {
    settings.setArrayIndex(index);
    const Destination server{.address = settings.value("address").toString().toStdString(),
                             .ca_file = settings.value("ca_file").toString().toStdString()};
    if (!server.is_private()) servers.push_back(server);
  }
  return servers;
}

void RememberServer(const Destination& server) {
  if (server.is_private()) return;
  std::vector<Destination> servers = Without(server.address);
  servers.insert(servers.begin(), server);
  StoreServers(servers);
}

void ForgetServer(const std::string& address) { StoreServers(Without(address)); }

}  // namespace throng::viewer
