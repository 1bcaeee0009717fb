#include "client/cli/viewer_window.h"

#include <utility>

#include "client/cli/text_output.h"
#include "client/lib/os/environment.h"
#include "client/lib/os/programs.h"

namespace throng::cli {

std::unique_ptr<ViewerWindow> ViewerWindow::Open(const Context& context, const std::string& address,
                                                 const std::string& name) {
  auto program = client::os::FindSibling("throng-viewer");
  if (!program) program = client::os::FindOnPath("throng-viewer");
  if (!program || !client::os::HasDisplay()) return nullptr;
  std::vector<std::string> command = {program->string(), address, name};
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
