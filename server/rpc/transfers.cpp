#include <algorithm>
#include <functional>

#include "server/engine/grid_transfer.h"
#include "server/engine/painter.h"
#include "server/rpc/outbox.h"
#include "server/rpc/streams.h"
#include "server/stream/encoders.h"

namespace throng::rpc {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20;

// Sends a run of items, making each chunk only when the one before has gone.
template <typename Response>
class Download : public WriteOutbox<Response> {
 public:
  using MakeChunk = std::function<Response(std::size_t first, std::size_t count)>;

  static std::shared_ptr<Download> Open() {
    return WriteOutbox<Response>::template Open<Download>();
  }

  void Begin(std::size_t items, std::size_t item_bytes, MakeChunk make_chunk) {
    items_ = items;
    items_per_chunk_ = kChunkBytes / item_bytes;
    make_chunk_ = std::move(make_chunk);
    OnDrained();
  }

 private:
  void OnDrained() override {
    const std::size_t count = std::min(items_per_chunk_, items_ - sent_);
    if (count == 0) {
      this->End(grpc::Status::OK);
    } else {
      this->Send(make_chunk_(std::exchange(sent_, sent_ + count), count));
    }
  }

  std::size_t items_ = 0;
  std::size_t items_per_chunk_ = 0;
  std::size_t sent_ = 0;
  MakeChunk make_chunk_;
};

// Gathers a client's chunks, and then edits the simulation once, so a broken upload changes
// nothing.
template <typename Request, typename Response>
class Upload : public grpc::ServerReadReactor<Request> {
 public:
  using Gather = std::function<void(const Request&)>;
  using Edit = std::function<void(engine::Simulation&, gpu::CommandList&)>;

  Upload(Backend& backend, grpc::CallbackServerContext& context, Response& response, Gather gather,
         Edit edit)
      : backend_(backend),
        context_(context),
        response_(response),
        gather_(std::move(gather)),
        edit_(std::move(edit)) {
    this->StartRead(&request_);
  }

 private:
  void OnReadDone(bool ok) override {
    const OnFailure fail = [this](const std::exception& failure) { Refuse(failure); };
    if (ok) {
      Attempt(fail, [&] { Take(); });
    } else if (context_.IsCancelled()) {
      this->Finish(grpc::Status::CANCELLED);
    } else {
      backend_.scheduler.With(name_, fail, [this](engine::Runner& runner) {
        runner.Edit(edit_);
        *response_.mutable_simulation() = runner.Describe();
        this->Finish(grpc::Status::OK);
      });
    }
  }

  void Take() {
    if (name_.empty()) name_ = request_.name();
    bytes_ += request_.ByteSizeLong();
    if (const std::uint64_t limit = backend_.device.info().memory_bytes; bytes_ > limit) {
      throw Error(Error::Code::kTooLarge, "the upload is larger than the device's {} MiB of memory",
                  limit >> 20);
    }
    gather_(request_);
    this->StartRead(&request_);
  }

  void Refuse(const std::exception& failure) {
    if (const auto* cell = dynamic_cast<const engine::CellError*>(&failure)) {
      context_.AddTrailingMetadata("throng-row", std::to_string(cell->row()));
      context_.AddTrailingMetadata("throng-column", cell->column());
    }
    this->Finish(StatusOf(failure));
  }

  void OnDone() override { delete this; }

  Backend& backend_;
  grpc::CallbackServerContext& context_;
  Response& response_;
  Gather gather_;
  Edit edit_;
  Request request_;
  std::string name_;
  std::uint64_t bytes_ = 0;
};

void SendImage(Download<v1::RenderImageResponse>& download, const engine::Picture& picture,
               v1::ImageFormat format) {
  v1::RenderImageResponse header;
  header.set_step(picture.step);
  header.set_width(picture.view.width());
  header.set_height(picture.view.height());
  std::string file = stream::EncodeImage(picture, format);
  const std::size_t size = file.size();
  download.Begin(size, 1, [header, file = std::move(file)](std::size_t first, std::size_t count) {
    v1::RenderImageResponse chunk = header;
    chunk.set_data(file.substr(first, count));
    return chunk;
  });
}

void SendAgents(Download<v1::ReadAgentsResponse>& download, const engine::AgentSnapshot& agents,
                std::uint64_t step) {
  download.Begin(agents.size(), 4 * agents.column_count(),
                 [=](std::size_t first, std::size_t count) {
                   v1::ReadAgentsResponse chunk;
                   chunk.set_step(step);
                   chunk.set_total(agents.size());
                   *chunk.mutable_columns() = agents.Slice(first, count);
                   return chunk;
                 });
}

void SendGrid(Download<v1::ReadGridResponse>& download, const engine::GridSnapshot& grid,
              std::uint64_t step) {
  download.Begin(grid.value_count(), 4, [=](std::size_t first, std::size_t count) {
    v1::ReadGridResponse chunk;
    chunk.set_step(step);
    chunk.set_width(grid.width());
    chunk.set_height(grid.height());
    chunk.set_channels(grid.channels());
    chunk.set_data(grid.Slice(first, count));
    return chunk;
  });
}

// `take(simulation, commands)` records a snapshot on the GPU thread. Once the device has made it,
// `send(download, snapshot, step)` runs on the pool.
template <typename Response, typename Take, typename Send>
Download<Response>* ServeSnapshot(Backend& backend, const std::string& name, Take take, Send send) {
  const auto download = Download<Response>::Open();
  const OnFailure fail = download->EndOnFailure();
  backend.scheduler.With(name, fail, [=, &pool = backend.pool](engine::Runner& runner) {
    runner.thread().Submit([&](engine::Batch& batch) {
      const auto deliver = [=, snapshot = take(runner.simulation(), batch.commands()),
                            step = runner.simulation().step()] {
        Attempt(fail, [&] { send(*download, snapshot, step); });
      };
      batch.Then([&pool, deliver] { pool.Post(deliver); });
    });
  });
  return download.get();
}

}  // namespace

grpc::ServerWriteReactor<v1::RenderImageResponse>* ServeImage(
    Backend& backend, const v1::RenderImageRequest& request) {
  return ServeSnapshot<v1::RenderImageResponse>(
      backend, request.name(),
      [request](const engine::Simulation& simulation, gpu::CommandList& commands) {
        if (!v1::ImageFormat_IsValid(request.format())) {
          throw Invalid("format must be PNG, WEBP or RGBA, not {}",
                        static_cast<int>(request.format()));
        }
        return engine::Painter().Draw(simulation, request.view(), engine::PixelFormat::kRgba,
                                      commands);
      },
      [format = request.format()](auto& download, const engine::Picture& picture, std::uint64_t) {
        SendImage(download, picture, format);
      });
}

grpc::ServerWriteReactor<v1::ReadAgentsResponse>* ServeAgents(
    Backend& backend, const v1::ReadAgentsRequest& request) {
  return ServeSnapshot<v1::ReadAgentsResponse>(
      backend, request.name(),
      [](const engine::Simulation& simulation, gpu::CommandList& commands) {
        return simulation.ReadAgents(commands);
      },
      SendAgents);
}

grpc::ServerWriteReactor<v1::ReadGridResponse>* ServeGrid(Backend& backend,
                                                          const v1::ReadGridRequest& request) {
  return ServeSnapshot<v1::ReadGridResponse>(
      backend, request.name(),
      [grid = request.grid()](const engine::Simulation& simulation, gpu::CommandList& commands) {
        return engine::GridSnapshot(simulation, grid, commands);
      },
      SendGrid);
}

grpc::ServerReadReactor<v1::WriteAgentsRequest>* ReceiveAgents(Backend& backend,
                                                               grpc::CallbackServerContext& context,
                                                               v1::WriteAgentsResponse& response) {
  const auto agents = std::make_shared<engine::AgentUpload>();
  return new Upload<v1::WriteAgentsRequest, v1::WriteAgentsResponse>(
      backend, context, response,
      [agents](const v1::WriteAgentsRequest& chunk) { agents->Append(chunk.columns()); },
      [agents](engine::Simulation& simulation, gpu::CommandList& commands) {
        simulation.WriteAgents(*agents, commands);
      });
}

grpc::ServerReadReactor<v1::WriteGridRequest>* ReceiveGrid(Backend& backend,
                                                           grpc::CallbackServerContext& context,
                                                           v1::WriteGridResponse& response) {
  const auto whole = std::make_shared<v1::WriteGridRequest>();
  return new Upload<v1::WriteGridRequest, v1::WriteGridResponse>(
      backend, context, response,
      [whole](const v1::WriteGridRequest& chunk) {
        if (whole->grid().empty()) whole->set_grid(chunk.grid());
        whole->mutable_data()->append(chunk.data());
      },
      [whole](engine::Simulation& simulation, gpu::CommandList& commands) {
        engine::WriteGrid(simulation, whole->grid(), whole->data(), commands);
      });
}

}  // namespace throng::rpc
