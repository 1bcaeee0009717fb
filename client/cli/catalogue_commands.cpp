#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/labels.h"
#include "client/cli/model_manual.h"
#include "client/cli/text_output.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::cli {
namespace {

v1::Model FindModel(const Remote& remote, const std::string& location) {
  if (client::NamesModel(remote, location)) return remote.GetModel(client::ValidUtf8(location));
  const client::OpenedSource opened(remote, {.location = location}, TemporaryPlacement(remote),
                                    Warn);
  return remote.GetModelOf(opened.name());
}

}  // namespace

void Info(const Context& context) {
  const Remote remote = Connect(context);
  const v1::GetServerInfoResponse response = remote.Call(&Stub::GetServerInfo, {});
  const v1::ServerInfo& info = response.info();
  if (context.json) {
    PrintJson({{"address", remote.connection().address()},
               {"watch_only", response.watch_only()},
               {"version", info.version()},
               {"device", ToJson(info.device())},
               {"resident_bytes", info.resident_bytes()},
               {"peak_resident_bytes", info.peak_resident_bytes()}});
    return;
  }
  Print(FormatColumns({{"server", remote.connection().address()},
                       {"access", response.watch_only() ? "watch only" : "full"},
                       {"version", info.version()},
                       {"device", DeviceLabel(info.device())},
                       {"driver", info.device().driver()},
                       {"uuid", info.device().uuid()},
                       {"device memory", FormatBytes(info.device().memory_bytes())},
                       {"resident memory", FormatBytes(info.resident_bytes())},
                       {"peak resident", FormatBytes(info.peak_resident_bytes())}}));
}

void Models(const Context& context) {
  const v1::ListModelsResponse response = ConnectOrStart(context).Call(&Stub::ListModels, {});
  if (context.json) {
    Json list = Json::array();
    for (const v1::Model& model : response.models()) {
      list.push_back(
          {{"name", model.name()}, {"title", model.title()}, {"summary", model.summary()}});
    }
    PrintJson(list);
    return;
  }
  std::vector<Row> rows;
  for (const v1::Model& model : response.models()) rows.push_back({model.name(), model.summary()});
  Print(FormatColumns(rows));
}

void Describe(const Context& context, const DescribeOptions& options) {
  if (context.json && options.markdown) throw client::InputError("--markdown excludes --json");
  const v1::Model model = FindModel(ConnectOrStart(context), options.location);
  if (context.json) {
    PrintJson(ToJson(model));
  } else {
    Print(options.markdown ? FormatMarkdownManual(model) : FormatManual(model));
  }
}

}  // namespace throng::cli
