#include "benchmarks/stream/browser.h"

#include <fmt/format.h>

#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace throng::bench {
namespace {

using client::os::Process;

std::vector<std::string> WebCommand(const std::string& program, const std::string& server) {
  std::vector<std::string> command = {"env", "-uTHRONG_SERVER", "-uTHRONG_WEB_TOKEN", program,
                                      "web", "--listen",        "127.0.0.1:0"};
  if (!server.empty()) command.push_back(server);
  return command;
}

std::vector<double> NumbersIn(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

}  // namespace

Gateway::Gateway(const std::string& program, const std::string& server)
    : process_(WebCommand(program, server), Process::Kind::kInteractive) {
  constexpr std::string_view kOpening = "open http://";
  std::string last;
  while (const std::optional<std::string> line = process_.ReadLine()) {
    last = *line;
    if (!last.starts_with(kOpening)) continue;
    address_ = last.substr(kOpening.size(), last.find('/', kOpening.size()) - kOpening.size());
    fragment_ = last.substr(last.find('#'));
    return;
  }
  throw std::runtime_error("throng web did not start: " + last);
}

std::string Gateway::LinkVia(const std::string& address) const {
  return fmt::format("http://{}/{}", address, fragment_);
}

Browser::Browser(const std::vector<std::string>& command)
    : process_(command, Process::Kind::kFilter) {}

Browser::Load Browser::Open(const std::string& link, int width, int height) const {
  const auto numbers = NumbersIn(Ask(fmt::format("open\t{}\t{}\t{}", link, width, height)));
  return {.time_to_frame = numbers.at(0), .bytes = numbers.at(1)};
}

void Browser::Close() const { Ask("close"); }

void Browser::Fit(std::uint32_t width, std::uint32_t height) const {
  Ask(fmt::format("fit\t{}\t{}", width, height));
}

std::vector<double> Browser::Frames() const { return NumbersIn(Ask("frames")); }

double Browser::Point(std::uint64_t n) const { return std::stod(Ask(fmt::format("point\t{}", n))); }

std::string Browser::Share() const { return Ask("share"); }

void Browser::Edit(const std::string& text) const { Ask("edit\t" + text); }

void Browser::Key(const std::string& key) const { Ask("key\t" + key); }

double Browser::Pass(std::uint64_t step) const {
  return std::stod(Ask(fmt::format("pass\t{}", step)));
}

std::string Browser::Ask(const std::string& command) const {
  process_.Write(command + '\n');
  std::string complaint;
  while (const std::optional<std::string> line = process_.ReadLine()) {
    if (line->starts_with("ok ")) return line->substr(3);
    complaint += '\n' + *line;
  }
  throw std::runtime_error("the browser failed:" + complaint);
}

}  // namespace throng::bench
