#pragma once

// The arguments that fill each kind of options. The options must outlive the app.

#include "client/cli/commands.h"
#include "client/cli/options.h"

namespace CLI {
class App;
}

namespace throng::cli {

// Those that every command takes.
void Declare(CLI::App& app, Context& context);

void Declare(CLI::App& app, AgentsOptions& options);
void Declare(CLI::App& app, LinksOptions& options);
void Declare(CLI::App& app, BenchOptions& options);
void Declare(CLI::App& app, CheckOptions& options);
void Declare(CLI::App& app, CreateOptions& options);
void Declare(CLI::App& app, DescribeOptions& options);
void Declare(CLI::App& app, DevOptions& options);
void Declare(CLI::App& app, ImageOptions& options);
void Declare(CLI::App& app, InputOptions& options);
void Declare(CLI::App& app, NameOptions& options);
void Declare(CLI::App& app, NetworkOptions& options);
void Declare(CLI::App& app, NewOptions& options);
void Declare(CLI::App& app, PlayOptions& options);
void Declare(CLI::App& app, ReplayOptions& options);
void Declare(CLI::App& app, RunOptions& options);
void Declare(CLI::App& app, SaveOptions& options);
void Declare(CLI::App& app, SeedOptions& options);
void Declare(CLI::App& app, SetOptions& options);
void Declare(CLI::App& app, StatsOptions& options);
void Declare(CLI::App& app, StepOptions& options);
void Declare(CLI::App& app, ToolOptions& options);
void Declare(CLI::App& app, WebOptions& options);

}  // namespace throng::cli
