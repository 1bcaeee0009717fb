#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/base/log.h"
#include "server/base/workers.h"
#include "server/ops/address.h"

namespace throng::ops {

// How one variable is read from text and written as text. The variable must outlive it.
struct Binding {
  enum class Kind { kSwitch, kPath, kOther };

  Kind kind = Kind::kOther;
  // Stands for the value in the help.
  std::string placeholder;
  // Throws an Error whose message goes on from a setting's name: "must be ...".
  std::function<void(std::string_view)> set;
  std::function<std::string()> get;
};

Binding Switch(bool& value);
Binding Text(std::string& value, std::string placeholder);
Binding Path(std::filesystem::path& value, std::string placeholder);
Binding Count(std::uint64_t& value, std::uint64_t least = 1);
// Seconds, or a number with the unit s, m or h.
Binding Duration(Seconds& value, Seconds least);
Binding HostAndPort(Address& value);
// Takes "off" too.
Binding HostAndPort(std::optional<Address>& value);
Binding Choice(log::Format& value);
Binding Choice(log::Level& value);

}  // namespace throng::ops
