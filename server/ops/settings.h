#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/log.h"
#include "server/base/workers.h"
#include "server/gpu/device.h"
#include "server/ops/address.h"
#include "server/ops/setting_bindings.h"
#include "server/rpc/server_options.h"

namespace throng::ops {

struct AccessSettings {
  std::filesystem::path credentials_dir;
  std::filesystem::path token_file;
  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  bool allow_plaintext = false;
};

// All that an operator can choose, with the defaults.
struct Settings {
  Address listen = ParseAddress(rpc::ServerOptions().address);
  gpu::DeviceOptions device;
  AccessSettings access;
  // Its address, certificate and tokens come from the two members above.
  rpc::ServerOptions server;
  std::optional<Address> http_listen;
  Seconds stall_timeout{300};
  log::Format log_format = log::Format::kText;
  log::Level log_level = log::Level::kInfo;
  bool is_private = false;
};

// The setting `data-dir` is the flag --data-dir, the variable THRONG_DATA_DIR and the key data-dir.
struct Setting {
  std::string group;
  std::string name;
  Binding value;
  std::string help;
  // Where the value came from, or empty for the default.
  std::string origin;

  std::string variable() const;
  // Throws an Error that names `from`.
  void Set(std::string_view text, std::string from);
};

// The one list of the settings, bound to these, which must outlive it.
std::vector<Setting> DeclareSettings(Settings& settings);

}  // namespace throng::ops
