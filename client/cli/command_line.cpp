#include "client/cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/option_declarations.h"
#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

using client::InputError;

class CommandLine {
 public:
  explicit CommandLine(const std::stop_token& stop) : context_{.stop = stop} {
    app_.set_version_flag("--version", "throng " THRONG_VERSION);
    // On Windows it would take a path such as /data for an option.
    app_.allow_windows_style_options(false);
    Declare(app_, context_);
    // Lets those options follow the command as well.
    app_.fallthrough();
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);

    AddCommand("info", Info, "Show the server and its device");
    AddCommand("models", Models, "List the models");
    AddCommand("describe", Describe, "Show a model's parameters, stats, presets and tools");
    AddCommand("run", Run, "Create a simulation, step it, write its outputs and delete it");
    AddCommand("replay", Replay, "Run a recording again, and check it against its hashes");
    AddCommand("bench", Bench, "Check and time the models' benchmarks");
    AddCommand("web", Web, "Serve the viewer to browsers");
    AddCommand("list", List, "List the simulations");
    AddCommand("create", Create, "Create a simulation, paused at its first step");
    AddCommand("get", Get, "Show a simulation's parameters, stats and hash");
    AddCommand("set", Set, "Set parameters, all or none");
    AddCommand("mutate", Mutate, "Draw new parameter values at random");
    AddCommand("tool", Tool, "Hold or release a pointer tool");
    AddCommand("input", Input, "Read a file into a simulation");
    AddCommand("step", Step, "Do some steps and wait for them");
    AddCommand("play", Play, "Advance until paused");
    AddCommand("pause", Pause, "Stop advancing");
    AddCommand("reset", Reset, "Return to the first step");
    AddCommand("delete", Delete, "Delete a simulation");
    AddCommand("stats", Stats, "Show a simulation's stats");
    AddCommand("network", Network, "Measure the network that joins the food, and export it");
    AddCommand("image", Image, "Write a picture of a simulation");
    AddCommand("agents", Agents, "Write a simulation's agents as a table");
    AddCommand("links", Links, "Write a simulation's links as an edge list or GraphML");
    AddCommand("save", Save, "Write a checkpoint of a simulation, or its scene");
    AddCommand("record", Record, "Write a simulation's run so far, for replay");
    AddCommand("new", New, "Write the folder of a new model");
    AddCommand("check", Check, "Compile a model's folder, try it, and report the first mistake");
    AddCommand("dev", Dev, "Run a model's folder, and reload it on every save");
  }

  void Execute(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return;
    } catch (const CLI::ParseError& error) {
      throw InputError(Explain(error));
    }
    if (!command_) throw InputError("no command given; the commands are " + ListCommands());
    if (!context_.server) context_.server = client::AddressFromEnvironment();
    command_();
  }

 private:
  CLI::App& AddSubcommand(const char* name, const char* help, std::function<void()> command) {
    CLI::App& subcommand = *app_.add_subcommand(name, help)->group("Commands");
    subcommand.footer(
        "Every command also takes --server, --token-file, --tls-ca,\n"
        "--allow-unencrypted-token, --device and --json.");
    subcommand.callback([this, command = std::move(command)] { command_ = command; });
    return subcommand;
  }

  void AddCommand(const char* name, void (*function)(const Context&), const char* help) {
    AddSubcommand(name, help, [this, function] { function(context_); });
  }

  template <typename Options>
  void AddCommand(const char* name, void (*function)(const Context&, const Options&),
                  const char* help) {
    const auto options = std::make_shared<Options>();
    const auto command = [this, function, options] { function(context_, *options); };
    Declare(AddSubcommand(name, help, command), *options);
  }

  std::string ListCommands() const {
    std::vector<std::string> names;
    for (const CLI::App* command : app_.get_subcommands(nullptr)) {
      names.push_back(command->get_name());
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  std::string Explain(const CLI::ParseError& error) const {
    if (const auto chosen = app_.get_subcommands(); !chosen.empty()) {
      return fmt::format("{}; see `throng {} --help`", error.what(), chosen.front()->get_name());
    }
    if (const auto unused = app_.remaining(); !unused.empty() && !unused[0].starts_with('-')) {
      return fmt::format("unknown command '{}'; the commands are {}", unused[0], ListCommands());
    }
    return fmt::format("{}; see `throng --help`", error.what());
  }

  CLI::App app_{"Runs and steers swarm simulations on a Throng server.", "throng"};
  Context context_;
  std::function<void()> command_;
};

}  // namespace

void Execute(int argc, const char* const* argv, const std::stop_token& stop) {
  CommandLine(stop).Execute(argc, argv);
}

}  // namespace throng::cli
