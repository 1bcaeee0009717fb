#include "server/ops/settings.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"
#include "server/base/strings.h"

namespace throng::ops {

std::string Setting::variable() const {
  std::string variable = "THRONG_" + Uppered(name);
  std::ranges::replace(variable, '-', '_');
  return variable;
}

void Setting::Set(std::string_view text, std::string from) {
  try {
    value.set(text);
  } catch (const Error& error) {
    throw Invalid("{} {}", from, error.what());
  }
  origin = std::move(from);
}

std::vector<Setting> DeclareSettings(Settings& settings) {
  AccessSettings& access = settings.access;
  rpc::ServerOptions& server = settings.server;
  Limits& limits = server.limits;
  return {
      {"Serving", "listen", HostAndPort(settings.listen),
       "Address to serve on; port 0 picks a free one"},
      {"Serving", "device", Text(settings.device.choice, "auto|gpu|cpu|INDEX|UUID"),
       "Vulkan device; gpu refuses a software one"},
      {"Serving", "validate", Switch(settings.device.validate),
       "Run under Vulkan validation; any message makes the exit status 1"},
      {"Serving", "models", Path(server.models_dir, "DIR"),
       "Offer the models in this folder's folders too"},

      {"Access", "allow-group", Text(server.group, "GROUP"),
       "Without tokens, serve this group's members beside the owner"},
      {"Access", "credentials-dir", Path(access.credentials_dir, "DIR"),
       "Folder from `credentials`, which stands in for the next three"},
      {"Access", "token-file", Path(access.token_file, "FILE"),
       "Tokens, one a line; `view` after one makes it watch-only"},
      {"Access", "tls-cert", Path(access.tls_cert, "FILE"), "Certificate, then its chain, as PEM"},
      {"Access", "tls-key", Path(access.tls_key, "FILE"), "The certificate's private key, as PEM"},
      {"Access", "allow-plaintext", Switch(access.allow_plaintext),
       "Listen beyond loopback without TLS"},
      {"Access", "allow-anonymous", Switch(server.allow_anonymous),
       "Without tokens, serve anyone who reaches the port"},
      {"Access", "allow-model-upload", Switch(server.allow_model_upload),
       "Run the models, which are code, that full tokens and checkpoints bring"},

      {"Recovery", "data-dir", Path(server.data_dir, "DIR"),
       "Keep simulations here, and bring them back on start"},
      {"Recovery", "checkpoint-interval", Duration(server.checkpoint_interval, Seconds(0.001)),
       "Time between saves to the data directory"},
      {"Recovery", "stall-timeout", Duration(settings.stall_timeout, Seconds(0)),
       "Turn unhealthy, then exit, when stuck for this long; 0 never does"},

      {"Limits", "max-simulations", Count(limits.simulations), "Simulations at once"},
      {"Limits", "max-views", Count(limits.views),
       "Picture and stats streams and ensembles at once"},
      {"Limits", "max-agents", Count(limits.agents), "Agents in one simulation"},
      {"Limits", "max-grid-side", Count(limits.grid_side), "Cells along a side of a grid"},
      {"Limits", "max-picture-side", Count(limits.picture_side),
       "Pixels along a side of a picture"},
      {"Limits", "max-upload-mib", Count(limits.upload_mib),
       "MiB in all uploads under way, or in one unpacked checkpoint"},
      {"Limits", "max-gpu-memory-mib", Count(limits.gpu_memory_mib, 0),
       "MiB of device memory in all; 0 is all that it has"},
      {"Limits", "max-compile-seconds", Count(limits.compile_seconds),
       "Seconds to compile one model that is not built in"},

      {"Monitoring", "http-listen", HostAndPort(settings.http_listen),
       "Address for /healthz and /metrics, in plain HTTP with no token"},
      {"Monitoring", "log-format", Choice(settings.log_format), "Form of the log's lines"},
      {"Monitoring", "log-level", Choice(settings.log_level), "Least level to log"},
  };
}

}  // namespace throng::ops
