#include "client/cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/commands.h"
#include "client/lib/input_error.h"

namespace throng::cli {
namespace {

using client::InputError;

template <typename Parser>
auto ParseNamed(const std::string& name, Parser parse, const std::string& text) {
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

// Adds an option or positional argument that one of the parsers in arguments.h reads.
template <typename Target, typename Parser>
CLI::Option* Add(CLI::App& app, const std::string& name, const std::string& placeholder,
                 Target& target, Parser parse, const std::string& help) {
  const auto store = [&target, name, parse](const CLI::results_t& texts) {
    target = ParseNamed(name, parse, texts.front());
    return true;
  };
  return app.add_option(name, store, help)->type_name(placeholder);
}

CLI::Option* AddAssignments(CLI::App& app, const std::string& name, Assignments& target) {
  const auto store = [&target](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) target.push_back(ParseAssignment(text));
  };
  return app.add_option_function<std::vector<std::string>>(
      name, store, "Parameter values; `throng describe MODEL` lists the keys");
}

// Each --set takes one value, so that it cannot swallow a positional argument.
void AddSetOption(CLI::App& app, Assignments& target) {
  AddAssignments(app, "--set", target)->type_name("KEY=VALUE")->allow_extra_args(false);
}

void AddName(CLI::App& app, std::string& name) {
  Add(app, "NAME", "", name, ParseText, "The simulation")->required();
}

void AddScene(CLI::App& app, SceneOptions& scene) {
  Add(app, "SOURCE", "", scene.source, ParseText, "A model's name")->required();
  Add(app, "--preset", "NAME", scene.preset, ParseText, "Start from this preset");
  Add(app, "--seed", "N", scene.seed, ParseWhole, "Seeds every random number (default 0)");
  AddSetOption(app, scene.assignments);
  Add(app, "--agents-in", "FILE", scene.agents_in, ParsePath, "Take the agents from this CSV");
  Add(app, "--start-step", "N", scene.start_step, ParseWhole, "The number of the first step");
}

std::vector<CLI::Option*> AddView(CLI::App& app, PictureOptions& picture) {
  return {
      Add(app, "--size", "WxH", picture.size, ParseSize, "The picture's size in pixels"),
      Add(app, "--zoom", "Z", picture.zoom, ParsePositive, "Magnification; 1 fits the world"),
      Add(app, "--centre", "X,Y[,Z]", picture.centre, ParsePoint, "The world point in the middle"),
      Add(app, "--yaw", "DEGREES", picture.yaw, ParseFinite, "3D: turn round the vertical axis"),
      Add(app, "--pitch", "DEGREES", picture.pitch, ParseFinite, "3D: turn upwards"),
      Add(app, "--follow", "TARGET", picture.follow, ParseText, "3D: frame this, such as planet.2"),
  };
}

// Each Declare gives the arguments that fill one kind of options.

void Declare(CLI::App& app, DescribeOptions& options) {
  Add(app, "MODEL", "", options.model, ParseText, "One of `throng models`")->required();
  app.add_flag("--markdown", options.markdown, "Print only the tables, as Markdown");
}

void Declare(CLI::App& app, CreateOptions& options) {
  Add(app, "--name", "NAME", options.name, ParseText, "What to call it")->required();
  AddScene(app, options.scene);
}

void Declare(CLI::App& app, NameOptions& options) { AddName(app, options.name); }

void Declare(CLI::App& app, SetOptions& options) {
  AddName(app, options.name);
  AddAssignments(app, "VALUES", options.assignments)->type_name("KEY=VALUE");
  Add(app, "--preset", "NAME", options.preset, ParseText,
      "First take every value from this preset");
  app.add_flag("--reset", options.reset, "Reset afterwards");
}

void Declare(CLI::App& app, StepOptions& options) {
  AddName(app, options.name);
  Add(app, "STEPS", "", options.steps, ParseWhole, "How many steps to do")->required();
}

void Declare(CLI::App& app, PlayOptions& options) {
  AddName(app, options.name);
  Add(app, "--rate", "R", options.rate, ParseFinite, "Steps per second; 0 is flat out");
}

void Declare(CLI::App& app, SeedOptions& options) {
  AddName(app, options.name);
  Add(app, "--seed", "N", options.seed, ParseWhole, "Use this seed");
}

void Declare(CLI::App& app, ToolOptions& options) {
  AddName(app, options.name);
  auto* tool = Add(app, "TOOL", "", options.tool, ParseText, "One of the model's tools");
  tool->needs(Add(app, "X", "", options.x, ParseFinite, "World coordinate, to the right"));
  tool->needs(Add(app, "Y", "", options.y, ParseFinite, "World coordinate, downwards"));
  Add(app, "--steps", "N", options.steps, ParseCount, "Release it after N steps")->needs(tool);
  app.add_flag("--release", options.release, "Release the tool that is held")->excludes(tool);
}

void Declare(CLI::App& app, StatsOptions& options) {
  AddName(app, options.name);
  app.add_flag("--follow", options.follow, "Go on printing as it advances, until Ctrl-C");
}

void Declare(CLI::App& app, ImageOptions& options) {
  AddName(app, options.name);
  Add(app, "FILE", "", options.picture.path, ParsePath, "A .png or .webp file")->required();
  AddView(app, options.picture);
}

void Declare(CLI::App& app, AgentsOptions& options) {
  AddName(app, options.name);
  Add(app, "FILE", "", options.path, ParsePath, "A CSV file, or - for standard output")->required();
}

void Declare(CLI::App& app, RunOptions& options) {
  Add(app, "--steps", "N", options.steps, ParseWhole, "How many steps to do; may be 0")->required();
  AddScene(app, options.scene);
  Add(app, "--agents-out", "FILE", options.agents_out, ParsePath, "Write the final agents as CSV");
  Add(app, "--stats-out", "FILE", options.stats_out, ParsePath, "Record the stats as CSV");
  Add(app, "--trajectory-out", "FILE", options.trajectory_out, ParsePath, "Record agents as CSV");
  Add(app, "--every", "K", options.every, ParseCount,
      "Record the first step, every Kth and the last (default 1)");
  auto* image = Add(app, "--image", "FILE", options.picture.path, ParsePath,
                    "Write the final picture as .png or .webp");
  for (CLI::Option* option : AddView(app, options.picture)) option->needs(image);
  Add(app, "--lease", "SECONDS", options.lease_seconds, ParsePositive,
      fmt::format("How long a server keeps the run of a killed client (default {})",
                  kDefaultLeaseSeconds));
}

void Declare(CLI::App& app, BenchOptions& options) {
  app.add_option("BENCHMARKS", options.selectors, "Which to run (default all)")
      ->type_name("MODEL[/NAME]");
  Add(app, "--steps", "N", options.steps, ParseCount, "Time N steps instead of the usual number");
  AddSetOption(app, options.assignments);
}

class CommandLine {
 public:
  explicit CommandLine(const std::stop_token& stop) : context_{.stop = stop} {
    app_.set_version_flag("--version", "throng " THRONG_VERSION);
    Add(app_, "--server", "HOST:PORT", context_.server, ParseAddress,
        "The server to use (default $THRONG_SERVER)");
    app_.add_flag("--json", context_.json, "Print the result as JSON");
    // Lets those two follow the command as well.
    app_.fallthrough();
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);

    AddCommand("info", Info, "Show the server and its device");
    AddCommand("models", Models, "List the models");
    AddCommand("describe", Describe, "Show a model's parameters, stats, presets and tools");
    AddCommand("run", Run, "Create a simulation, step it, write its outputs and delete it");
    AddCommand("bench", Bench, "Time the models' benchmarks");
    AddCommand("list", List, "List the simulations");
    AddCommand("create", Create, "Create a simulation, paused at its first step");
    AddCommand("get", Get, "Show a simulation's parameters, stats and hash");
    AddCommand("set", Set, "Set parameters, all or none");
    AddCommand("mutate", Mutate, "Draw new parameter values at random");
    AddCommand("tool", Tool, "Hold or release a pointer tool");
    AddCommand("step", Step, "Do some steps and wait for them");
    AddCommand("play", Play, "Advance until paused");
    AddCommand("pause", Pause, "Stop advancing");
    AddCommand("reset", Reset, "Return to the first step");
    AddCommand("delete", Delete, "Delete a simulation");
    AddCommand("stats", Stats, "Show a simulation's stats");
    AddCommand("image", Image, "Write a picture of a simulation");
    AddCommand("agents", Agents, "Write a simulation's agents as CSV");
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
    const char* address = std::getenv("THRONG_SERVER");
    if (!context_.server && address != nullptr && *address != '\0') {
      context_.server = ParseNamed("THRONG_SERVER", ParseAddress, address);
    }
    command_();
  }

 private:
  CLI::App& AddSubcommand(const char* name, const char* help, std::function<void()> command) {
    CLI::App& subcommand = *app_.add_subcommand(name, help)->group("Commands");
    subcommand.footer("Every command also takes --server HOST:PORT and --json.");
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
