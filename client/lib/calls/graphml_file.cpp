// Nothing is escaped, because the names of kinds and columns are identifiers.
#include "client/lib/calls/graphml_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "client/lib/files/output_file.h"
#include "client/lib/table/text_table.h"

namespace throng::client {
namespace {

using Fields = google::protobuf::RepeatedPtrField<v1::Field>;

std::string_view GraphMlType(v1::DataType type) {
  if (type == v1::DATA_TYPE_BOOL) return "boolean";
  return type == v1::DATA_TYPE_UINT || type == v1::DATA_TYPE_INT ? "long" : "double";
}

// `owner` is the kind or the set of links that has the fields.
std::string DeclareKeys(std::string_view element, const std::string& owner, const Fields& fields) {
  std::string text;
  for (const v1::Field& field : fields) {
    if (field.role() != v1::ROLE_UNSPECIFIED) continue;
    for (const std::string& column : field.columns()) {
      text += fmt::format("<key id=\"{0}.{1}\" for=\"{2}\" attr.name=\"{1}\" attr.type=\"{3}\"/>\n",
                          owner, column, element, GraphMlType(field.type()));
    }
  }
  return text;
}

std::string CellText(const RowPiece& piece, std::size_t column, std::size_t row) {
  if (piece.columns.at(column).type == TableColumn::Type::kBool) {
    return piece.rows[column][row] == 0 ? "false" : "true";
  }
  std::string text;
  AppendCell(piece.columns[column].type, piece.rows[column], row, text);
  return text;
}

// The columns from `first` on.
std::string DataElements(const std::string& owner, const RowPiece& piece, std::size_t first,
                         std::size_t row) {
  std::string text;
  for (std::size_t column = first; column < piece.columns.size(); ++column) {
    text += fmt::format("<data key=\"{}.{}\">{}</data>", owner, piece.columns[column].name,
                        CellText(piece, column, row));
  }
  return text;
}

class GraphMlFile : public StateFile {
 public:
  GraphMlFile(const std::string& path, const v1::Model& model, const std::string& links)
      : file_(path), links_(*std::ranges::find(model.links(), links, &v1::LinkSet::name)) {
    for (const v1::AgentKind& kind : model.kinds()) {
      if (kind.name() == links_.source() || kind.name() == links_.target()) kinds_.push_back(kind);
    }
  }

  Snapshot Fill(const Remote& remote, const std::string& simulation) override {
    // An earlier attempt may have broken off.
    file_.CutBack();
    WriteHead();
    std::vector<Snapshot> nodes;
    for (const v1::AgentKind& kind : kinds_) {
      const auto write = [&](const RowPiece& piece) { WriteNodes(kind.name(), piece); };
      nodes.push_back(DownloadAgents(remote, simulation, kind.name(), write));
    }
    const Snapshot edges = DownloadLinks(remote, simulation, links_.name(),
                                         [this](const RowPiece& piece) { WriteEdges(piece); });
    for (const Snapshot& agents : nodes) RequireSameStep(agents, edges);
    file_.Write("</graph>\n</graphml>\n");
    file_.MarkWhole();
    return edges;
  }

  void Commit() override { file_.Commit(); }
  std::string KeepPartial() override { return file_.KeepPartial(); }

 private:
  void WriteHead() {
    file_.Write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    file_.Write("<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (const v1::AgentKind& kind : kinds_) {
      file_.Write(DeclareKeys("node", kind.name(), kind.fields()));
    }
    file_.Write(DeclareKeys("edge", links_.name(), links_.fields()));
    file_.Write(fmt::format("<graph id=\"{}\" edgedefault=\"{}\">\n", links_.name(),
                            links_.directed() ? "directed" : "undirected"));
  }

  void WriteNodes(const std::string& kind, const RowPiece& piece) {
    for (std::size_t row = 0; row < piece.count; ++row) {
      file_.Write(fmt::format("<node id=\"{}\">{}</node>\n", Node(kind, CellText(piece, 0, row)),
                              DataElements(kind, piece, 1, row)));
    }
  }

  void WriteEdges(const RowPiece& piece) {
    for (std::size_t row = 0; row < piece.count; ++row) {
      file_.Write(fmt::format("<edge source=\"{}\" target=\"{}\">{}</edge>\n",
                              Node(links_.source(), CellText(piece, 0, row)),
                              Node(links_.target(), CellText(piece, 1, row)),
                              DataElements(links_.name(), piece, 2, row)));
    }
  }

  std::string Node(const std::string& kind, const std::string& id) const {
    return kinds_.size() == 1 ? id : kind + '.' + id;
  }

  OutputFile file_;
  v1::LinkSet links_;
  // Those at the links' ends.
  std::vector<v1::AgentKind> kinds_;
};

}  // namespace

std::unique_ptr<StateFile> OpenGraphMl(const std::string& path, const v1::Model& model,
                                       const std::string& links) {
  return std::make_unique<GraphMlFile>(path, model, links);
}

}  // namespace throng::client
