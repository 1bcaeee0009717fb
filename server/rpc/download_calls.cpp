// Calls that send bulk data, in chunks that stock clients accept.

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "server/core/lens.h"
#include "server/network/export.h"
#include "server/rpc/download.h"
#include "server/rpc/handlers.h"
#include "server/rpc/network_readback.h"
#include "server/rpc/taken_scene.h"
#include "server/simulation/grid_transfer.h"

namespace throng::rpc {
namespace {

// Of a network, whose pieces are cut before the first is sent.
constexpr std::size_t kPieceBytes = 256 << 10;

// Agents or links.
template <typename Response, typename Rows>
void SendRows(Download<Response>& download, const Rows& rows, std::uint64_t step) {
  download.Begin(rows.size(), 4 * rows.column_count(), [=](std::size_t first, std::size_t count) {
    Response chunk;
    chunk.set_step(step);
    chunk.set_total(rows.size());
    *chunk.mutable_columns() = rows.Slice(first, count);
    return chunk;
  });
}

void SendTable(Download<v1::ReadTableResponse>& download, const engine::TableSnapshot& table,
               std::uint64_t step) {
  download.Begin(table.size(), table.entry_bytes(), [=](std::size_t first, std::size_t count) {
    v1::ReadTableResponse chunk;
    chunk.set_step(step);
    chunk.set_type(table.type());
    chunk.set_total(table.size());
    chunk.set_data(table.Slice(first, count));
    return chunk;
  });
}

void SendGrid(Download<v1::ReadGridResponse>& download, const engine::GridSnapshot& grid,
              std::uint64_t step) {
  download.Begin(grid.value_count(), 4, [=](std::size_t first, std::size_t count) {
    v1::ReadGridResponse chunk;
    chunk.set_step(step);
    chunk.set_width(grid.shape().width);
    chunk.set_height(grid.shape().height);
    chunk.set_depth(grid.depth());
    chunk.set_channels(grid.channels());
    chunk.set_data(grid.Slice(first, count));
    return chunk;
  });
}

std::vector<v1::MeasureNetworkResponse> PiecesOf(v1::Network network, const std::string& graphml,
                                                 const std::string& svg) {
  std::vector<v1::MeasureNetworkResponse> pieces(1);
  std::size_t bytes = 0;
  const auto with_room = [&](std::size_t more) -> v1::MeasureNetworkResponse& {
    if ((bytes += more) > kPieceBytes) {
      pieces.emplace_back();
      bytes = more;
    }
    return pieces.back();
  };
  const auto deal = [&](auto list_of) {
    for (auto& item : std::exchange(*list_of(network), {})) {
      auto& list = *list_of(*with_room(item.ByteSizeLong()).mutable_network());
      list.Add(std::move(item));
    }
  };
  deal([](v1::Network& it) { return it.mutable_nodes(); });
  deal([](v1::Network& it) { return it.mutable_links(); });
  deal([](v1::Network& it) { return it.mutable_tree(); });
  pieces.front().mutable_network()->MergeFrom(network);
  for (std::size_t first = 0; first < std::max(graphml.size(), svg.size()); first += kPieceBytes) {
    v1::MeasureNetworkResponse& piece = pieces.emplace_back();
    if (first < graphml.size()) piece.set_graphml(graphml.substr(first, kPieceBytes));
    if (first < svg.size()) piece.set_svg(svg.substr(first, kPieceBytes));
  }
  return pieces;
}

// `send(download, snapshot, step)` gets what `take` returns; see Backend::Snapshot.
template <typename Response, typename Take, typename Send>
Download<Response>* ServeSnapshot(Backend& backend, const std::string& name, Take take, Send send) {
  const auto download = Download<Response>::Open();
  const auto use = [=](const auto& snapshot, std::uint64_t step) {
    download->Acknowledge();
    send(*download, snapshot, step);
  };
  // A scene holds none of the state, and shows how to come to the fault.
  constexpr bool kEvenIfWrong = std::is_same_v<Response, v1::SaveSceneResponse>;
  backend.Snapshot(name, download->EndOnFailure(), take, use, kEvenIfWrong);
  return download.get();
}

}  // namespace

Writer<v1::ReadAgentsResponse>* ServeAgents(Backend& backend,
                                            const v1::ReadAgentsRequest& request) {
  return ServeSnapshot<v1::ReadAgentsResponse>(
      backend, request.name(),
      [kind = request.kind()](const engine::Runner& runner, gpu::CommandList& commands) {
        return runner.simulation().ReadAgents(kind, commands);
      },
      SendRows<v1::ReadAgentsResponse, engine::AgentSnapshot>);
}

Writer<v1::ReadLinksResponse>* ServeLinks(Backend& backend, const v1::ReadLinksRequest& request) {
  return ServeSnapshot<v1::ReadLinksResponse>(
      backend, request.name(),
      [links = request.links()](const engine::Runner& runner, gpu::CommandList& commands) {
        return runner.simulation().ReadLinks(links, commands);
      },
      SendRows<v1::ReadLinksResponse, engine::LinkSnapshot>);
}

Writer<v1::ReadTableResponse>* ServeTable(Backend& backend, const v1::ReadTableRequest& request) {
  return ServeSnapshot<v1::ReadTableResponse>(
      backend, request.name(),
      [table = request.table()](const engine::Runner& runner, gpu::CommandList& commands) {
        return engine::TableSnapshot(runner.simulation(), table, commands);
      },
      SendTable);
}

Writer<v1::ReadGridResponse>* ServeGrid(Backend& backend, const v1::ReadGridRequest& request) {
  return ServeSnapshot<v1::ReadGridResponse>(
      backend, request.name(),
      [grid = request.grid()](const engine::Runner& runner, gpu::CommandList& commands) {
        return engine::GridSnapshot(runner.simulation(), grid, commands);
      },
      SendGrid);
}

Writer<v1::MeasureNetworkResponse>* ServeNetwork(Backend& backend,
                                                 const v1::MeasureNetworkRequest& request) {
  const auto take = [request](const engine::Runner& runner, gpu::CommandList& commands) {
    const auto threshold =
        request.has_threshold() ? std::optional(request.threshold()) : std::nullopt;
    return NetworkReadback(runner.simulation(), threshold, commands);
  };
  const auto send = [request](auto& download, const NetworkReadback& readback, std::uint64_t step) {
    const network::Terrain terrain = readback.Terrain();
    v1::Network found = readback.Extract(terrain);
    found.set_step(step);
    const std::string graphml = request.graphml() ? network::ToGraphMl(found) : "";
    const std::string svg = request.svg() ? network::ToSvg(found, terrain) : "";
    auto pieces = PiecesOf(std::move(found), graphml, svg);
    const std::size_t count = pieces.size();
    download.Begin(
        count, ChunkSizer::kMostBytes,
        [pieces = std::move(pieces)](std::size_t index, std::size_t) { return pieces[index]; });
  };
  return ServeSnapshot<v1::MeasureNetworkResponse>(backend, request.name(), take, send);
}

Writer<v1::SaveSceneResponse>* ServeScene(Backend& backend, const v1::SaveSceneRequest& request) {
  const auto take = [request](const engine::Runner& runner, gpu::CommandList& commands) {
    v1::View view;
    *view.mutable_camera() = request.camera();
    engine::Resolved(view, runner.simulation().sizes().world);
    return TakenScene(runner, request.history(), request.has_camera() ? &request.camera() : nullptr,
                      commands);
  };
  const auto send = [folder = request.folder()](auto& download, const TakenScene& scene,
                                                std::uint64_t) {
    SendFile(download, v1::SaveSceneResponse(), scene.Format(folder));
  };
  return ServeSnapshot<v1::SaveSceneResponse>(backend, request.name(), take, send);
}

Writer<v1::SaveSimulationResponse>* ServeArchive(Backend& backend,
                                                 const v1::SaveSimulationRequest& request) {
  const auto download = Download<v1::SaveSimulationResponse>::Open();
  const OnFailure fail = download->EndOnFailure();
  backend.scheduler.With(request.name(), fail, [=, &backend](engine::Runner& runner) {
    v1::SaveSimulationResponse header;
    header.set_step(runner.simulation().step());
    const auto send = [=, &backend](engine::Archive archive) {
      backend.bulk.Post(fail, [=, archive = std::move(archive)] {
        SendFile(*download, header, archive.Pack(request.folder()));
      });
    };
    runner.Save(request.recording(), {send, fail});
  });
  return download.get();
}

}  // namespace throng::rpc
