#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/v1/scene.pb.h"

namespace throng::bench {

// What the cases of one scene share.
struct Subject {
  std::string server_program;
  std::string command_program;
  // It runs browser.js. Empty if there is no browser.
  std::vector<std::string> browser_command;
  // This program, to run as a viewer that can be stopped.
  std::string own_program;
  v1::Scene scene;
  // Whether to list the frames of the link cases on standard error.
  bool trace = false;
  // Measured when first needed.
  std::optional<double> loopback_frame_rate;
};

struct Result {
  std::string figures;
  bool meets_target = false;
};

struct Case {
  const char* name;
  const char* title;
  const char* target;
  Result (*run)(Subject& subject);
};

std::span<const Case> DesktopCases();
std::span<const Case> BrowserCases();

}  // namespace throng::bench
