#include "client/viewer/arguments.h"

#include <CLI/CLI.hpp>
#include <QByteArray>
#include <QtGlobal>
#include <charconv>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "client/lib/endpoint.h"
#include "client/lib/files/input_error.h"
#include "client/lib/private_server.h"

namespace throng::viewer {
namespace {

// Names have no colon. A path can, as after a drive's letter.
bool IsAddress(const std::string& text) {
  std::error_code ignored;
  return text.find(':') != std::string::npos && text.find('\\') == std::string::npos &&
         !std::filesystem::exists(text, ignored);
}

uint64_t ParseSeed(const std::string& text) {
  uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error == std::errc() && end == text.data() + text.size()) return seed;
  throw client::InputError("--seed takes a whole number from 0 to 2^64 - 1, not '" + text + "'");
}

}  // namespace

std::optional<Arguments> ParseArguments(int argc, char** argv) {
  CLI::App command("Shows a Throng simulation live, and steers it.", "throng-viewer");
  command.set_version_flag("--version", "throng-viewer " THRONG_VERSION);
  // On Windows it would take a path such as /data for an option.
  command.allow_windows_style_options(false);
  Arguments arguments;
  Opening& opening = arguments.opening;
  std::string address;
  std::optional<std::string> seed;
  std::optional<std::string> device;
  std::vector<std::string> assignments;
  client::AccessOptions access;
  command.add_option("ADDRESS", address,
                     "HOST:PORT, tls://HOST:PORT or ssh://USER@HOST. Default: $THRONG_SERVER, or "
                     "else a private server");
  command.add_option("SOURCE", opening.name,
                     "A simulation, model, scene, checkpoint, recording or model's folder. "
                     "Default: the server's first simulation, or else a new one");
  command.add_flag("--connect", arguments.ask, "Ask which server to connect to");
  command.add_option("--token-file", access.token_file, "Holds the token. Default: $THRONG_TOKEN")
      ->type_name("FILE");
  command.add_option("--tls-ca", access.ca_file, "The certificates to trust. Default: $THRONG_CA")
      ->type_name("FILE");
  command.add_flag("--allow-unencrypted-token", access.allow_unencrypted_token,
                   "Send the token to another machine without TLS or ssh");
  command
      .add_option("--device", device,
                  "A private server's device, as for throng-server. Default: $THRONG_DEVICE")
      ->type_name("CHOICE");
  command.add_option("--preset", opening.preset, "Start the source from this preset")
      ->type_name("NAME");
  command.add_option("--seed", seed, "Start the source with this seed")->type_name("N");
  command.add_option("--set", assignments, "Start the source with this value")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  try {
    command.parse(argc, argv);
  } catch (const CLI::Success& request) {
    command.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw client::InputError(error.what());
  }

  if (seed) opening.seed = ParseSeed(*seed);
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw client::InputError("--set takes KEY=VALUE, not '" + assignment + "'");
    }
    opening.assignments.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  if (arguments.ask && (!address.empty() || opening.has_overrides())) {
    throw client::InputError("--connect asks for the server, so it takes no address or source");
  }
  // Either positional argument may be left out.
  if (opening.name.empty() && !IsAddress(address)) {
    opening.name = address;
    address = client::AddressFromEnvironment().value_or("");
  }
  if (access.allow_unencrypted_token) qputenv(client::kAllowUnencryptedTokenVariable, "1");
  if (device) qputenv(client::kDeviceVariable, QByteArray::fromStdString(*device));
  if (!address.empty()) {
    if (device) {
      throw client::InputError("--device chooses the device of a private server, but the one at " +
                               address + " has its own; give --device to throng-server there");
    }
    const client::Endpoint endpoint = client::MakeEndpoint(address, access);
    client::RequireSafeToken(endpoint);
    arguments.destination = {endpoint.address, endpoint.token, endpoint.ca_file};
  }
  return arguments;
}

}  // namespace throng::viewer
