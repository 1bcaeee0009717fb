#include "client/lib/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <map>
#include <string_view>

#include "client/lib/input_error.h"

namespace throng::client {
namespace {

using google::protobuf::Value;

Value MomentOf(const std::string& text) {
  Value moment;
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) {
    moment.set_string_value(text);
  } else {
    auto& by_column = *moment.mutable_struct_value()->mutable_fields();
    by_column[text.substr(0, equals)].set_string_value(text.substr(equals + 1));
  }
  return moment;
}

std::string TextOf(const Value& moment) {
  if (moment.has_number_value()) return fmt::format("{}", moment.number_value());
  if (moment.struct_value().fields().empty()) return moment.string_value();
  const auto& [column, value] = *moment.struct_value().fields().begin();
  return column + '=' + TextOf(value);
}

std::string ShellWord(const std::string& word) {
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_+=:./-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, harmless)) return word;
  return "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

}  // namespace

void ReadingOptions::LayOver(const std::set<std::string>& inputs,
                             google::protobuf::Map<std::string, v1::Reading>& readings) const {
  if (!empty() && inputs.empty()) {
    throw InputError("--column, --moment and --fit say how to read a file, but none is given");
  }
  std::map<std::string, std::string> headers;
  for (const auto& [key, header] : columns) {
    if (!headers.emplace(key, header).second) {
      throw InputError(fmt::format("--column {} is given twice", key));
    }
    const std::size_t dot = key.find('.');
    if (dot == std::string::npos) {
      for (const std::string& input : inputs) (*readings[input].mutable_columns())[key] = header;
    } else if (!inputs.contains(key.substr(0, dot))) {
      throw InputError(fmt::format("--column {}: the inputs that are given are {}", key,
                                   fmt::join(inputs, ", ")));
    }
  }
  for (const std::string& input : inputs) {
    for (const auto& [key, header] : headers) {
      if (!key.starts_with(input + '.')) continue;
      (*readings[input].mutable_columns())[key.substr(input.size() + 1)] = header;
    }
    const bool agents = input == "agents";
    if (moment && (agents || !inputs.contains("agents"))) {
      *readings[input].mutable_moment() = MomentOf(*moment);
    }
    if (fit && (!agents || inputs.size() == 1)) readings[input].set_fit(true);
  }
}

std::string AsOptions(const v1::Reading& reading, const std::string& prefix) {
  std::vector<std::string> options;
  for (const auto& [field, header] : std::map(reading.columns().begin(), reading.columns().end())) {
    const std::string choice =
        fmt::format("{}{}={}", prefix, field, header.empty() ? "HEADER" : header);
    options.push_back("--column " + ShellWord(choice));
  }
  if (reading.has_moment()) options.push_back("--moment " + ShellWord(TextOf(reading.moment())));
  if (reading.fit()) options.emplace_back("--fit");
  return fmt::format("{}", fmt::join(options, " "));
}

}  // namespace throng::client
