#include "client/cli/viewer_window.h"

#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "client/cli/text_output.h"

namespace throng::cli {
namespace {

bool IsSet(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

}  // namespace

std::unique_ptr<ViewerWindow> ViewerWindow::Open(const Context& context, const std::string& address,
                                                 const std::string& name) {
  const std::string program = "throng-viewer";
  std::error_code ignored;
  const std::filesystem::path sibling = client::os::ProgramFolder() / program;
  const bool beside = std::filesystem::is_regular_file(sibling, ignored);
  if (!(IsSet("DISPLAY") || IsSet("WAYLAND_DISPLAY")) ||
      !(beside || client::os::IsInstalled(program))) {
    return nullptr;
  }
  std::vector<std::string> command = {beside ? sibling.string() : program, address, name};
  if (const auto& file = context.access.token_file) command.push_back("--token-file=" + *file);
  if (const auto& file = context.access.ca_file) command.push_back("--tls-ca=" + *file);
  if (context.access.allow_unencrypted_token) command.emplace_back("--allow-unencrypted-token");
  return std::make_unique<ViewerWindow>(std::move(command));
}

ViewerWindow::ViewerWindow(std::vector<std::string> command)
    : process_(std::move(command), client::os::Process::Kind::kInteractive), reader_([this] {
        while (const auto line = process_.ReadLine()) Notify(*line);
        ended_ = true;
      }) {}

}  // namespace throng::cli
