#include "client/lib/private_server.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

#include "client/lib/os/programs.h"

namespace throng::client {
namespace {

constexpr const char* kProgramName = "throng-server";
constexpr std::string_view kReadyPrefix = "listening on ";
constexpr std::string_view kReasonPrefix = "throng-server: ";

std::string FindProgram() {
  const char* chosen = std::getenv("THRONG_SERVER_PROGRAM");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  if (const auto sibling = os::FindSibling(kProgramName)) return sibling->string();
  if (os::FindOnPath(kProgramName)) return kProgramName;
  throw NoServerProgram(
      "there is no throng-server beside this program or on PATH; the server runs on Linux, so "
      "start it there and connect to it, as with THRONG_SERVER=ssh://USER@HOST");
}

std::shared_ptr<os::Process> Start(const std::string& program, const std::string& device) {
  std::vector<std::string> command = {program, "--listen", "127.0.0.1:0", "--private"};
  if (!device.empty()) command.insert(command.end(), {"--device", device});
  try {
    return std::make_shared<os::Process>(command, os::Process::Kind::kFilter);
  } catch (const std::system_error& error) {
    throw NoServerProgram(fmt::format(
        "cannot run {}: {}; set THRONG_SERVER_PROGRAM to its path, or name a running server",
        program, error.code().message()));
  }
}

}  // namespace

PrivateServer::PrivateServer(const std::optional<std::string>& device) {
  const std::string program = FindProgram();
  const char* const usual = std::getenv(kDeviceVariable);
  process_ = Start(program, device.value_or(usual != nullptr ? usual : ""));

  // Vulkan drivers print remarks of their own, so the server's lines are known by their prefixes.
  std::string reason;
  std::string last_line;
  while (const auto line = process_->ReadLine()) {
    if (line->starts_with(kReadyPrefix)) {
      address_ = line->substr(kReadyPrefix.size());
      std::thread([server = process_, ended = ended_] {
        while (const auto entry = server->ReadLine()) std::fprintf(stderr, "%s\n", entry->c_str());
        *ended = true;
      }).detach();
      return;
    }
    if (line->starts_with(kReasonPrefix)) reason = line->substr(kReasonPrefix.size());
    if (!line->empty()) last_line = *line;
  }

  if (!reason.empty()) throw std::runtime_error(reason);
  throw std::runtime_error(fmt::format("{} ended before it was ready ({}){}{}", program,
                                       process_->Wait().value_or("exit status 0"),
                                       last_line.empty() ? "" : ": ", last_line));
}

PrivateServer::~PrivateServer() { process_->Wait(); }

}  // namespace throng::client
