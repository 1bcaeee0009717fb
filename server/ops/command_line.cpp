#include "server/ops/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/name_lookup.h"
#include "server/doctor/doctor.h"
#include "server/ops/access_files.h"
#include "server/ops/config_file.h"
#include "server/ops/make_credentials.h"
#include "server/ops/serve.h"
#include "server/ops/settings.h"

namespace throng::ops {
namespace {

constexpr const char* kFooter =
    "Each setting is also an environment variable and a key of the config file: --data-dir is\n"
    "THRONG_DATA_DIR and data-dir. A flag beats the environment, which beats the file.\n"
    "A TIME is in seconds, or has a unit: 90, 5m, 1.5h.";

// An empty variable counts as unset, since that is how compose files and units leave one out.
std::optional<std::string> Variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? std::optional(value) : std::nullopt;
}

void AddFlags(CLI::App& app, std::span<const Setting> table) {
  for (const auto& [group, name, value, help, origin] : table) {
    CLI::Option* const flag = value.kind == Binding::Kind::kSwitch
                                  ? app.add_flag("--" + name)
                                  : app.add_option("--" + name)->type_name(value.placeholder);
    const bool show_default = value.kind == Binding::Kind::kOther && !value.get().empty();
    flag->description(show_default ? fmt::format("{} [{}]", help, value.get()) : help);
    flag->group(group)->take_last();
  }
}

CLI::App* AddCredentialsCommand(CLI::App& app, CredentialsRequest& request) {
  CLI::App* const command = app.add_subcommand(
      "credentials", "Make a certificate and tokens, and print what to give the client");
  command->fallthrough(false)->footer("");
  command->add_option("DIR", request.folder, "Folder to write; no file is ever replaced")
      ->type_name("")
      ->required();
  command->add_option("--host", request.hosts, "Name or address that clients use; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command->add_option("--days", request.days, "Life of the certificate")
      ->capture_default_str()
      ->check(CLI::Range(1, 36500));
  return command;
}

// CLI11's own message would repeat what follows the mistake, and after --token that is a secret.
void RefuseExtras(const CLI::App& app) {
  for (const CLI::App* command : app.get_subcommands()) RefuseExtras(*command);
  const std::vector<std::string> extras = app.remaining();
  if (extras.empty()) return;
  const std::string typed = extras.front().substr(0, extras.front().find('='));
  std::vector<std::string> valid;
  if (typed.starts_with('-')) {
    for (const CLI::Option* flag : app.get_options()) {
      if (flag->nonpositional()) valid.push_back(flag->get_name());
    }
    throw Invalid("{}", UnknownName("option", typed, valid));
  }
  for (const CLI::App* command : app.get_subcommands({})) valid.push_back(command->get_name());
  if (valid.empty()) throw Invalid("unexpected argument {}; see --help", Quoted(typed));
  throw Invalid("{}", UnknownName("command", typed, valid));
}

// Applies the sources from the weakest to the strongest.
void Resolve(const CLI::App& app, std::span<Setting> table, bool is_private) {
  std::optional<std::string> config = is_private ? std::nullopt : Variable("THRONG_CONFIG");
  if (app.count("--config") > 0) config = app["--config"]->as<std::string>();
  if (config) ApplyConfigFile(*config, table);

  for (Setting& setting : table) {
    const std::string flag = "--" + setting.name;
    // Variables meant for a shared server must not break a private one. These two are for both.
    const bool reads_environment =
        !is_private || setting.name == "device" || setting.name == "validate";
    if (app.count(flag) > 0) {
      setting.Set(app[flag]->results().back(), flag);
    } else if (const auto text = Variable(setting.variable()); text && reads_environment) {
      setting.Set(*text, setting.variable());
    }
  }
}

void PrintSettings(std::span<const Setting> table) {
  for (const Setting& setting : table) {
    const std::string value = setting.value.get();
    const std::string source = setting.origin.substr(0, setting.origin.rfind(": "));
    fmt::print("{:<20} {:<24} {}\n", setting.name, value.empty() ? "-" : value,
               source.empty() ? "default" : source);
  }
}

}  // namespace

int Run(int argc, char** argv) {
  Settings settings;
  std::vector<Setting> table = DeclareSettings(settings);
  CredentialsRequest request;

  CLI::App app("Runs swarm simulations on a GPU, and serves them over gRPC.", "throng-server");
  app.footer(kFooter)->allow_extras()->fallthrough()->require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  app.set_version_flag("--version", THRONG_VERSION);
  app.add_option("--config")->description("TOML file of settings")->type_name("FILE")->take_last();
  app.add_flag("--private", settings.is_private,
               "Serve one program: exit when standard input closes,\n"
               "log only errors, and of the environment read only\n"
               "THRONG_DEVICE and THRONG_VALIDATE");
  AddFlags(app, table);
  const CLI::App* const credentials = AddCredentialsCommand(app, request);
  const CLI::App* const examine =
      app.add_subcommand("doctor", "Say why no GPU is seen, and how to fix it");
  const CLI::App* const check = app.add_subcommand(
      "check", "Check the settings and the files that they name, and print each with its source");
  const CLI::App* const health = app.add_subcommand(
      "health", "Ask the server at --http-listen; the status is 0 if it is well");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    throw Invalid("{}; see --help", error.what());
  }
  RefuseExtras(app);

  if (examine->parsed()) return doctor::ExamineThisMachine() ? EXIT_SUCCESS : EXIT_FAILURE;
  if (credentials->parsed()) {
    MakeCredentials(request);
    return EXIT_SUCCESS;
  }

  if (settings.is_private) {
    settings.log_level = log::Level::kError;
    settings.server.allow_model_upload = true;
    // No supervisor would start it again, and its user can interrupt it.
    settings.stall_timeout = Seconds::zero();
  }
  Resolve(app, table, settings.is_private);
  log::SetFormat(settings.log_format);
  log::SetLeastLevel(settings.log_level);

  if (health->parsed()) return AskHealth(settings) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (check->parsed()) {
    SecuredOptions(settings);
    PrintSettings(table);
    return EXIT_SUCCESS;
  }
  Serve(settings);
  return gpu::ValidationMessageCount() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace throng::ops
