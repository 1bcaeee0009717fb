#pragma once

// One function for each command. They print their result, and throw what goes wrong.

#include <optional>
#include <stop_token>
#include <string>

#include "client/cli/options.h"
#include "client/lib/endpoint.h"

namespace throng::cli {

// What every command is given.
struct Context {
  // The address that the user named, if any.
  std::optional<std::string> server;
  client::AccessOptions access;
  // For a private server.
  std::optional<std::string> device;
  bool json = false;
  // Requested by Ctrl-C.
  std::stop_token stop;
};

// catalogue_commands.cpp: what a server has to offer.
void Info(const Context& context);
void Models(const Context& context);
void Describe(const Context& context, const DescribeOptions& options);

// simulation_commands.cpp: making and steering named simulations.
void List(const Context& context);
void Create(const Context& context, const CreateOptions& options);
void Get(const Context& context, const NameOptions& options);
void Set(const Context& context, const SetOptions& options);
void Mutate(const Context& context, const SeedOptions& options);
void Tool(const Context& context, const ToolOptions& options);
void Step(const Context& context, const StepOptions& options);
void Play(const Context& context, const PlayOptions& options);
void Pause(const Context& context, const NameOptions& options);
void Reset(const Context& context, const SeedOptions& options);
void Delete(const Context& context, const NameOptions& options);

// stats_command.cpp
void Stats(const Context& context, const StatsOptions& options);

// network_command.cpp
void Network(const Context& context, const NetworkOptions& options);

// file_commands.cpp: between a named simulation and a file.
void Image(const Context& context, const ImageOptions& options);
void Agents(const Context& context, const AgentsOptions& options);
void Links(const Context& context, const LinksOptions& options);
void Save(const Context& context, const SaveOptions& options);
void Record(const Context& context, const SaveOptions& options);
void Input(const Context& context, const InputOptions& options);

// run_commands.cpp: a simulation from start to end.
void Run(const Context& context, const RunOptions& options);
void Replay(const Context& context, const ReplayOptions& options);

// new_command.cpp and model_commands.cpp: writing a model.
void New(const Context& context, const NewOptions& options);
void Check(const Context& context, const CheckOptions& options);
void Dev(const Context& context, const DevOptions& options);

// web_command.cpp
void Web(const Context& context, const WebOptions& options);

// bench_command.cpp
void Bench(const Context& context, const BenchOptions& options);

}  // namespace throng::cli
