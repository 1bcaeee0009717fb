#include "client/cli/option_declarations.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/argument_parsers.h"
#include "client/lib/files/input_error.h"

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

// Adds an option or positional argument that one of the parsers in argument_parsers.h reads.
template <typename Target, typename Parser>
CLI::Option* Add(CLI::App& app, const std::string& name, const std::string& placeholder,
                 Target& target, Parser parse, const std::string& help) {
  const auto store = [&target, name, parse](const CLI::results_t& texts) {
    target = ParseNamed(name, parse, texts.front());
    return true;
  };
  return app.add_option(name, store, help)->type_name(placeholder);
}

CLI::Option* AddAssignments(CLI::App& app, const std::string& name, client::Assignments& target) {
  const auto store = [&target](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) target.push_back(ParseAssignment(text));
  };
  return app.add_option_function<std::vector<std::string>>(
      name, store, "Parameter values; `throng describe MODEL` lists the keys");
}

// Each --set takes one value, so that it cannot swallow a positional argument.
void AddSetOption(CLI::App& app, client::Assignments& target) {
  AddAssignments(app, "--set", target)->type_name("KEY=VALUE")->allow_extra_args(false);
}

void AddName(CLI::App& app, std::string& name) {
  Add(app, "NAME", "", name, ParseText, "The simulation")->required();
}

void AddFile(CLI::App& app, FileOptions& options, decltype(ParsePath) parse,
             const std::string& help) {
  AddName(app, options.name);
  Add(app, "FILE", "", options.path, parse, help)->required();
}

void AddLocation(CLI::App& app, std::string& location) {
  Add(app, "SOURCE", "", location, ParsePath,
      "A model's name or folder, a scene (.toml or .png), or a .throng file")
      ->required();
}

void AddReading(CLI::App& app, client::ReadingOptions& reading) {
  const auto add_each = [&reading](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      reading.columns.push_back(ParseNamed("--column", ParseColumn, text));
    }
  };
  app.add_option_function<std::vector<std::string>>("--column", add_each,
                                                    "Read a field from the column of this name")
      ->type_name("FIELD=HEADER")
      ->allow_extra_args(false);
  const auto add_times = [&reading](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      reading.moment.push_back(ParseNamed("--moment", ParseMoment, text));
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--moment", add_times, "Take a trajectory's rows at this time, or first, last or all")
      ->type_name("[COLUMN=]TIME")
      ->allow_extra_args(false);
  app.add_flag("--fit", reading.fit, "Scale points to fill the world, keeping their proportions");
}

void AddInputs(CLI::App& app, client::Source& source) {
  const auto add = [&source](const std::pair<std::string, std::string>& input) {
    if (source.inputs.insert(input).second) return;
    throw InputError(fmt::format("the input '{}' is given twice", input.first));
  };
  const auto add_each = [add](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add(ParseNamed("--input", ParseInput, text));
  };
  const auto add_agents = [add](const std::string& text) {
    add({"agents", ParseNamed("--agents-in", ParsePath, text)});
  };
  app.add_option_function<std::string>("--agents-in", add_agents, "Take the agents from this table")
      ->type_name("FILE");
  app.add_option_function<std::vector<std::string>>(
         "--input", add_each, "Read a file into a kind, links or another input")
      ->type_name("INPUT=FILE")
      ->allow_extra_args(false);
}

void AddStart(CLI::App& app, client::Source& source) {
  Add(app, "--preset", "NAME", source.preset, ParseText, "Start from this preset");
  Add(app, "--seed", "N", source.seed, ParseWhole, "Seeds every random number (default 0)");
  AddSetOption(app, source.assignments);
  AddInputs(app, source);
  AddReading(app, source.reading);
  Add(app, "--start-step", "N", source.start_step, ParseWhole, "The number of the first step");
}

void AddSource(CLI::App& app, client::Source& source) {
  AddLocation(app, source.location);
  AddStart(app, source);
}

void AddModelFolder(CLI::App& app, client::Source& source) {
  Add(app, "DIR", "", source.location, ParsePath, "The model's folder")->required();
  AddStart(app, source);
}

void AddUntil(CLI::App& app, std::string& until) {
  Add(app, "--until", "\"STAT OP VALUE\"", until, ParseCondition,
      "End at the first step where this holds; OP is <, <=, >, >= or ==");
}

void AddView(CLI::App& app, ViewOptions& view) {
  Add(app, "--size", "WxH", view.size, ParseSize, "The picture's size in pixels");
  Add(app, "--zoom", "Z", view.zoom, ParsePositive, "Magnification; 1 fits the world");
  Add(app, "--centre", "X,Y[,Z]", view.centre, ParsePoint, "The world point in the middle");
  Add(app, "--yaw", "DEGREES", view.yaw, ParseFinite, "3D: turn round the vertical axis");
  Add(app, "--pitch", "DEGREES", view.pitch, ParseFinite, "3D: turn upwards");
  Add(app, "--follow", "TARGET", view.follow, ParseText, "3D: frame this, such as planet.2");
  Add(app, "--roll", "DEGREES", view.roll, ParseFinite, "Turn the picture clockwise");
  Add(app, "--shutter", "STEPS", view.picture.shutter, ParseShutter,
      "Gather light over this many steps (default: the look's shutter)");
  auto* transparent = app.add_flag("--transparent", view.picture.transparent,
                                   "Leave out the ground, and give each pixel an opacity");
  app.add_flag("--opaque", view.opaque, "Draw the ground, even if the source is a transparent PNG")
      ->excludes(transparent);
  Add(app, "--bits", "8|16", view.picture.bits, ParseBits, "Bits for each channel of a PNG");
  Add(app, "--dpi", "N", view.picture.dpi, ParseDpi, "Pixels to the inch of a PNG or SVG on paper");
}

void AddKind(CLI::App& app, std::optional<std::string>& kind) {
  Add(app, "--kind", "KIND", kind, ParseText,
      "Write only agents of this kind (default: NAME.KIND.EXT for each of several)");
}

CLI::Option* AddLinkSet(CLI::App& app, std::optional<std::string>& link_set) {
  return Add(app, "--link-set", "SET", link_set, ParseText,
             "Write only these links (default: NAME.SET.EXT for each of several)");
}

void AddOutputs(CLI::App& app, OutputOptions& options) {
  Add(app, "--agents-out", "FILE", options.agents_out, ParsePath,
      "Write the final agents as .csv, .tsv, .csv.gz, .tsv.gz or .npz");
  Add(app, "--stats-out", "FILE", options.stats_out, ParsePath, "Record the stats, likewise");
  Add(app, "--trajectory-out", "FILE", options.trajectory_out, ParsePath,
      "Record agents, likewise");
  AddKind(app, options.kind);
  auto* links = Add(app, "--links-out", "FILE", options.links_out, ParsePath,
                    "Write the final links as such a table, or as .graphml");
  AddLinkSet(app, options.link_set)->needs(links);
  auto* video = Add(app, "--video", "FILE", options.video, ParsePath,
                    "Record a .webp, .gif, .webm, .mov or .mp4, or PNGs such as frames/%05d.png");
  Add(app, "--fps", "R", options.frames_per_second, ParsePositive,
      fmt::format("The video's frames per second (default {})", kDefaultFramesPerSecond))
      ->needs(video);
  app.add_flag("--loop", options.loop, "Fade the video's end into its start")->needs(video);
  Add(app, "--every", "K", options.every, ParseCount,
      "Record the first step, every Kth and the last (default 1)");
  Add(app, "--skip", "STEPS", options.skip, ParseWhole,
      "Begin to record after this many of the run's steps");
  Add(app, "--image", "FILE", options.image, ParsePath,
      "Write the final picture as .png, .webp or .svg");
  AddView(app, options.view);
  Add(app, "--save", "FILE", options.save, ParseSavePath,
      "Write a .throng checkpoint at the end, or the run's scene as .toml");
  Add(app, "--lease", "SECONDS", options.lease_seconds, ParsePositive,
      "Have the server delete the run when this client is silent for so long (default: it "
      "pauses the run and keeps it for a day)");
}

}  // namespace

void Declare(CLI::App& app, Context& context) {
  Add(app, "--server", "ADDRESS", context.server, ParseAddress,
      "HOST:PORT, tls://HOST:PORT or ssh://[USER@]HOST (default $THRONG_SERVER)");
  Add(app, "--token-file", "FILE", context.access.token_file, ParsePath,
      "Send the first token in this file (default: the token in $THRONG_TOKEN)");
  Add(app, "--tls-ca", "FILE", context.access.ca_file, ParsePath,
      "Use TLS, and trust this PEM certificate (default $THRONG_CA)");
  app.add_flag("--allow-unencrypted-token", context.access.allow_unencrypted_token,
               "Send the token to another machine without TLS or ssh");
  Add(app, "--device", "CHOICE", context.device, ParseText,
      "A private server's device, as for throng-server (default $THRONG_DEVICE)");
  app.add_flag("--json", context.json, "Print the result as JSON");
}

void Declare(CLI::App& app, DescribeOptions& options) {
  AddLocation(app, options.location);
  app.add_flag("--markdown", options.markdown, "Print only the tables, as Markdown");
}

void Declare(CLI::App& app, CheckOptions& options) {
  AddModelFolder(app, options.source);
  Add(app, "--steps", "N", options.steps, ParseWhole,
      fmt::format("How many steps to try (default {})", options.steps));
}

void Declare(CLI::App& app, DevOptions& options) {
  AddModelFolder(app, options.source);
  Add(app, "--name", "NAME", options.name, ParseText, "What to call the simulation");
  app.add_flag("--reset", options.reset, "Start again on every save");
  app.add_flag("--unchecked", options.unchecked, "Run at full speed, without looking for mistakes");
  app.add_flag("--no-viewer", options.no_viewer, "Open no window");
}

void Declare(CLI::App& app, NewOptions& options) {
  Add(app, "NAME", "", options.folder, ParsePath, "The folder to make")->required();
  Add(app, "--from", "MODEL", options.from, ParseText, "Copy this model, by its name or folder");
}

void Declare(CLI::App& app, CreateOptions& options) {
  Add(app, "--name", "NAME", options.name, ParseText, "What to call it")->required();
  AddSource(app, options.source);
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
  Add(app, "STEPS", "", options.steps, ParseWhole, "How many steps to do; with --until, the most");
  AddUntil(app, options.until);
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

void Declare(CLI::App& app, NetworkOptions& options) {
  AddName(app, options.name);
  Add(app, "--threshold", "X", options.threshold, ParseFinite,
      "The field's value above which a texel is network (default: the model's)");
  Add(app, "--graphml", "FILE", options.graphml, ParsePath, "Write the graph as GraphML");
  Add(app, "--svg", "FILE", options.svg, ParsePath, "Write a picture of the graph");
}

void Declare(CLI::App& app, ImageOptions& options) {
  AddFile(app, options.file, ParsePath, "A .png, .webp or .svg file");
  AddView(app, options.view);
}

void Declare(CLI::App& app, AgentsOptions& options) {
  AddFile(app, options, ParsePath,
          "A .csv, .tsv, .csv.gz, .tsv.gz or .npz file, or - for standard output");
  AddKind(app, options.kind);
}

void Declare(CLI::App& app, LinksOptions& options) {
  AddFile(app, options, ParsePath,
          "A .csv, .tsv, .csv.gz, .tsv.gz, .npz or .graphml file, or - for standard output");
  AddLinkSet(app, options.link_set);
}

void Declare(CLI::App& app, SaveOptions& options) {
  AddFile(app, options, ParseSavePath, "A .throng file, or a .toml file for a scene");
}

void Declare(CLI::App& app, InputOptions& options) {
  AddName(app, options.name);
  Add(app, "INPUT", "INPUT=FILE", options.input, ParseInput, "Such as agents=flock.csv")
      ->required();
  AddReading(app, options.reading);
}

void Declare(CLI::App& app, RunOptions& options) {
  Add(app, "--steps", "N", options.steps, ParseWhole,
      "How many steps to do, or with --until the most; may be 0 (default: those that the source "
      "has left)");
  AddUntil(app, options.until);
  AddSource(app, options.source);
  AddOutputs(app, options.outputs);
}

void Declare(CLI::App& app, ReplayOptions& options) {
  Add(app, "FILE", "", options.path, ParsePath, "A recording (.throng) or a scene (.toml or .png)")
      ->required();
  AddReading(app, options.reading);
  AddOutputs(app, options.outputs);
}

void Declare(CLI::App& app, WebOptions& options) {
  gateway::Settings& settings = options.settings;
  Add(app, "ADDRESS", "", options.server, ParseAddress,
      "The server, as for --server (default: a private one)");
  Add(app, "--listen", "HOST:PORT", settings.listen, ParseText,
      fmt::format("Where browsers connect (default {})", settings.listen));
  Add(app, "--public-url", "URL", settings.public_url, ParseText,
      "The page's address, if a proxy lies in front");
  Add(app, "--web-token-file", "FILE", settings.token_file, ParsePath,
      fmt::format("The token for browsers (default: ${}, or a new one)", gateway::kTokenVariable));
  Add(app, "--tls-cert", "FILE", settings.tls_cert, ParsePath,
      "Serve HTTPS with this certificate, then its chain, as PEM");
  Add(app, "--tls-key", "FILE", settings.tls_key, ParsePath,
      "The certificate's private key, as PEM");
  app.add_flag("--allow-plaintext", settings.allow_plaintext, "Listen beyond loopback without TLS");
}

void Declare(CLI::App& app, BenchOptions& options) {
  app.add_option("BENCHMARKS", options.selectors, "Which to run (default all)")
      ->type_name("MODEL[/NAME]");
  Add(app, "--steps", "N", options.steps, ParseCount, "Time N steps instead of the usual number");
  AddSetOption(app, options.assignments);
  Add(app, "--stats", "K", options.stats_every, ParseWhole,
      "Stream stats while timing: every K steps, or for 0 as the viewer does");
  Add(app, "--ensemble", "RUNS", options.ensemble, ParseCount,
      "Step RUNS seeds together, and compare the first and the last with runs alone");
  app.get_option("--ensemble")->excludes("--stats");
  app.add_flag("--check", options.check_only, "Check the results, and time nothing")
      ->excludes("--steps", "--stats");
  Add(app, "--out", "FILE", options.out, ParsePath, "Write the report as JSON too");
  app.add_option("--compare", options.compare, "Compare two JSON reports, and run nothing")
      ->type_name("BEFORE AFTER")
      ->expected(2)
      ->excludes("BENCHMARKS", "--steps", "--set", "--stats", "--ensemble", "--check", "--out");
}

}  // namespace throng::cli
