// Measures the live stream, from a real server through a slow link to the real clients, and prints
// a Markdown table. docs/streaming.md has the method.

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "benchmarks/stream/cases.h"
#include "benchmarks/stream/viewer.h"
#include "client/lib/os/programs.h"

namespace throng::bench {
namespace {

// Prints its process id once it has a frame, and watches until its input ends.
void Watch(const std::string& address) {
  Viewer viewer(address, {});
  viewer.Await({});
  std::cout << getpid() << '\n' << std::flush;
  std::cin.get();
}

v1::Scene SceneOf(const std::string& model) {
  v1::Scene scene;
  scene.set_model(model);
  if (model == "physarum" || model == "network") scene.set_preset("light");
  return scene;
}

void PrintRows(std::span<const Case> cases, std::vector<Subject>& subjects,
               const std::vector<std::string>& wanted, bool possible) {
  for (const Case& entry : cases) {
    if (std::ranges::find(wanted, entry.name) == wanted.end()) continue;
    std::string row = fmt::format("| {} | {} |", entry.title, entry.target);
    for (Subject& subject : subjects) {
      const Result result = possible ? entry.run(subject) : Result{"Skipped: no browser", true};
      const bool missed = subject.scene.model() == "boids" && !result.meets_target;
      row += fmt::format(" {}{} |", result.figures, missed ? " **(missed)**" : "");
    }
    std::cout << row << '\n' << std::flush;
  }
}

void PrintTable(std::vector<Subject>& subjects, const std::vector<std::string>& wanted) {
  std::string rule = "|---|---|";
  fmt::print("| Case | Target for boids |");
  for (const Subject& subject : subjects) {
    const v1::Scene& scene = subject.scene;
    fmt::print(" `{}{}{}` |", scene.model(), scene.preset().empty() ? "" : "/", scene.preset());
    rule += "---|";
  }
  fmt::print("\n{}\n", rule);
  PrintRows(DesktopCases(), subjects, wanted, true);
  PrintRows(BrowserCases(), subjects, wanted, !subjects.front().browser_command.empty());
}

int Main(int argc, char** argv) {
  std::vector<std::string> cases;
  for (const Case& entry : DesktopCases()) cases.emplace_back(entry.name);
  for (const Case& entry : BrowserCases()) cases.emplace_back(entry.name);
  std::vector<std::string> models = {"boids", "physarum"};
  const std::filesystem::path programs = client::os::ProgramFolder() / "../bin";
  std::vector<std::string> browser;
  std::string watched;
  bool trace = false;

  CLI::App app("Measures the live stream over slow links.");
  app.add_option("--case", cases, "Only these cases")->check(CLI::IsMember(cases));
  app.add_option("--model", models, "Only this scene")
      ->check(CLI::IsMember({"boids", "physarum", "network", "space"}));
  app.add_option("--browser", browser, "Node, browser.js and Chromium")->expected(3);
  app.add_flag("--trace", trace, "List every frame whose age is measured, on standard error");
  app.add_option("--watch", watched)->group("");
  CLI11_PARSE(app, argc, argv);

  if (!watched.empty()) {
    Watch(watched);
    return 0;
  }
  std::vector<Subject> subjects;
  subjects.reserve(models.size());
  for (const std::string& model : models) {
    subjects.push_back(
        {programs / "throng-server", programs / "throng", browser, argv[0], SceneOf(model), trace});
  }
  PrintTable(subjects, cases);
  return 0;
}

}  // namespace
}  // namespace throng::bench

int main(int argc, char** argv) {
  try {
    return throng::bench::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "stream_benchmark: " << error.what() << '\n';
    return 1;
  }
}
