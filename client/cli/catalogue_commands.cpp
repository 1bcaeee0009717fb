#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json.h"
#include "client/cli/labels.h"
#include "client/cli/model_manual.h"
#include "client/cli/text.h"
#include "client/lib/input_error.h"

namespace throng::cli {

void Info(const Context& context) {
  const Remote remote = Connect(context);
  const v1::ServerInfo info = remote.Call(&Stub::GetServerInfo, {}).info();
  if (context.json) {
    PrintJson({{"address", remote.connection().address()},
               {"version", info.version()},
               {"device", ToJson(info.device())},
               {"resident_bytes", info.resident_bytes()},
               {"peak_resident_bytes", info.peak_resident_bytes()}});
    return;
  }
  Print(FormatColumns({{"server", remote.connection().address()},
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
  const v1::Model model = ConnectOrStart(context).GetModel(options.model);
  if (context.json) {
    PrintJson(ToJson(model));
  } else {
    Print(options.markdown ? FormatMarkdownManual(model) : FormatManual(model));
  }
}

}  // namespace throng::cli
