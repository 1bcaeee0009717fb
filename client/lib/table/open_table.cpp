#include "client/lib/table/open_table.h"

#include "client/lib/files/format_check.h"
#include "client/lib/files/paths.h"
#include "client/lib/table/npz_table.h"
#include "client/lib/table/text_table.h"

namespace throng::client {

void CheckTableFormat(const std::string& path) {
  RefuseOtherFormats(path, "a table", {".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz"});
}

std::unique_ptr<TableWriter> OpenTable(const std::string& path) {
  CheckTableFormat(path);
  const std::string ending = EndingOf(path);
  if (ending == ".npz") return OpenNpzTable(path);
  const char delimiter = ending == ".tsv" || ending == ".tsv.gz" ? '\t' : ',';
  return ending.ends_with(".gz") ? OpenGzipTable(path, delimiter) : OpenTextTable(path, delimiter);
}

}  // namespace throng::client
