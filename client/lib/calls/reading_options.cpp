#include "client/lib/calls/reading_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "client/lib/calls/model_parts.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/terminal.h"

namespace throng::client {
namespace {

using google::protobuf::Value;

Value MomentOf(const std::vector<std::string>& texts) {
  Value moment;
  for (const std::string& text : texts) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) {
      if (texts.size() > 1) throw InputError("with several --moment, each needs its COLUMN=");
      moment.set_string_value(text);
      continue;
    }
    Value& time = (*moment.mutable_struct_value()->mutable_fields())[text.substr(0, equals)];
    if (time.has_string_value()) {
      throw InputError(fmt::format("--moment {} is given twice", text.substr(0, equals)));
    }
    time.set_string_value(text.substr(equals + 1));
  }
  return moment;
}

std::string TextOf(const Value& time) {
  return time.has_number_value() ? fmt::format("{}", time.number_value()) : time.string_value();
}

std::string ShellWord(const std::string& word) {
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_+=:./-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, harmless)) return word;
  return os::QuoteForShell(word);
}

}  // namespace

void ReadingOptions::LayOver(const std::set<std::string>& tables, const v1::Model& model,
                             google::protobuf::Map<std::string, v1::Reading>& readings) const {
  if (!empty() && tables.empty()) {
    throw InputError("--column, --moment and --fit say how to read a table, but none is given");
  }
  std::map<std::string, std::string> headers;
  for (const auto& [key, header] : columns) {
    if (!headers.emplace(key, header).second) {
      throw InputError(fmt::format("--column {} is given twice", key));
    }
    const std::size_t dot = key.find('.');
    if (dot != std::string::npos && !tables.contains(key.substr(0, dot))) {
      throw InputError(fmt::format("--column {}: the tables that are given are {}", key,
                                   fmt::join(tables, ", ")));
    }
  }
  std::set<std::string> agents;
  std::set<std::string> points;
  for (const std::string& input : tables) {
    if (IsKind(model, input)) {
      agents.insert(input);
    } else if (!IsLinkSet(model, input) && !TakesNumbers(model, input)) {
      points.insert(input);
    }
  }
  const std::set<std::string>& fitted = points.empty() ? tables : points;
  for (const std::string& input : tables) {
    v1::Reading& reading = readings[input];
    const bool takes_bare = (agents.empty() ? fitted : agents).contains(input);
    for (const auto& [key, header] : headers) {
      if (key.starts_with(input + '.')) {
        (*reading.mutable_columns())[key.substr(input.size() + 1)] = header;
      } else if (takes_bare && key.find('.') == std::string::npos &&
                 !headers.contains(fmt::format("{}.{}", input, key))) {
        (*reading.mutable_columns())[key] = header;
      }
    }
    if (takes_bare && !moment.empty()) *reading.mutable_moment() = MomentOf(moment);
    if (fit && fitted.contains(input)) reading.set_fit(true);
  }
}

bool NamesPicture(const std::string& path) {
  const std::string ending = ExtensionOf(path);
  return ending == ".png" || ending == ".jpg" || ending == ".jpeg" || ending == ".webp";
}

std::string AsOptions(const v1::Reading& reading, const std::string& prefix) {
  std::vector<std::string> options;
  for (const auto& [field, header] : std::map(reading.columns().begin(), reading.columns().end())) {
    const std::string choice =
        fmt::format("{}{}={}", prefix, field, header.empty() ? "HEADER" : header);
    options.push_back("--column " + ShellWord(choice));
  }
  const auto& times = reading.moment().struct_value().fields();
  for (const auto& [column, time] : std::map(times.begin(), times.end())) {
    options.push_back("--moment " + ShellWord(fmt::format("{}={}", column, TextOf(time))));
  }
  if (reading.fit()) options.emplace_back("--fit");
  return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace throng::client
