// Calls that receive bulk data. Each gathers all of it first, so a broken upload changes nothing.

#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/formats/checkpoint_file.h"
#include "server/formats/reading_advice.h"
#include "server/formats/scene_file.h"
#include "server/pictures/picture_file.h"
#include "server/rpc/handlers.h"
#include "server/rpc/network_readback.h"
#include "server/rpc/quota_share.h"
#include "server/rpc/status.h"
#include "server/simulation/grid_transfer.h"
#include "server/simulation/input_file.h"

namespace throng::rpc {
namespace {

template <typename Request, typename Response>
class Upload : public Reader<Request> {
 public:
  Upload(Backend& backend, Context& context, Response& response)
      : backend_(backend), response_(response), context_(context), bytes_(backend.upload_bytes) {
    this->StartRead(&piece_);
  }

 protected:
  virtual void Gather(Request& piece) = 0;
  // Runs in bulk after the last piece. It must see to it that the call is finished, or throw.
  virtual void Complete() = 0;

  // It may add trailing metadata.
  virtual grpc::Status Explain(const std::exception& failure) { return StatusOf(failure); }

  OnFailure Refuse() {
    return [this](const std::exception& failure) { this->Finish(Explain(failure)); };
  }

  void ApplyEdit(const std::string& name, const engine::EditSource& source,
                 const engine::Edit& edit) {
    backend_.scheduler.With(name, Refuse(), [=, this](engine::Runner& runner) {
      runner.ApplyEdit(source, edit);
      *response_.mutable_simulation() = runner.Describe();
      Conclude();
    });
  }

  // Runs on the GPU thread after an edit, and must see to it that the call is finished.
  virtual void Conclude() { this->Finish(grpc::Status::OK); }

  Backend& backend_;
  Response& response_;
  Context& context_;

 private:
  void OnReadDone(bool ok) override {
    if (ok) {
      Attempt(Refuse(), [&] { Take(); });
    } else if (context_.IsCancelled()) {
      this->Finish(grpc::Status::CANCELLED);
    } else {
      backend_.bulk.Post(Refuse(), [this] { Complete(); });
    }
  }

  void Take() {
    backend_.CountUpload(bytes_, piece_.ByteSizeLong());
    Gather(piece_);
    this->StartRead(&piece_);
  }

  void OnDone() override { delete this; }

  QuotaShare bytes_;
  Request piece_;
};

// Joins the pieces' `data`, and takes the other fields from the first.
template <typename Request, typename Response>
class FileUpload : public Upload<Request, Response> {
 public:
  using Upload<Request, Response>::Upload;

 protected:
  void Gather(Request& piece) override {
    if (std::exchange(begun_, true)) {
      whole_.mutable_data()->append(piece.data());
    } else {
      whole_.Swap(&piece);
    }
  }

  std::string TakeData() { return std::move(*whole_.mutable_data()); }

  std::string FileName() const { return FileLabel(whole_.file_name()); }

  Request whole_;

 private:
  bool begun_ = false;
};

// Joins the pieces' `columns`.
template <typename Request, typename Response>
class ColumnsUpload : public Upload<Request, Response> {
 public:
  using Upload<Request, Response>::Upload;

 protected:
  void Gather(Request& piece) override {
    if (name_.empty()) name_ = piece.name();
    rows_.Append(piece.columns());
  }

  grpc::Status Explain(const std::exception& failure) override {
    if (const auto* cell = dynamic_cast<const engine::CellError*>(&failure)) {
      this->context_.AddTrailingMetadata("throng-row", std::to_string(cell->row()));
      this->context_.AddTrailingMetadata("throng-column", cell->column());
    }
    return StatusOf(failure);
  }

  std::string name_;
  engine::AgentUpload rows_;
};

class AgentsUpload : public ColumnsUpload<v1::WriteAgentsRequest, v1::WriteAgentsResponse> {
 public:
  using ColumnsUpload::ColumnsUpload;

 private:
  void Gather(v1::WriteAgentsRequest& piece) override {
    if (kind_.empty()) kind_ = piece.kind();
    ColumnsUpload::Gather(piece);
  }

  void Complete() override {
    ApplyEdit(name_, {kind_.empty() ? model::kAgents : kind_},
              [this](auto& simulation, auto& commands) {
                return simulation.WriteAgents(kind_, rows_, commands);
              });
  }

  std::string kind_;
};

class LinksUpload : public ColumnsUpload<v1::WriteLinksRequest, v1::WriteLinksResponse> {
 public:
  using ColumnsUpload::ColumnsUpload;

 private:
  // The agents that the links may join.
  struct Ends {
    std::shared_ptr<const engine::Program> program;
    const model::LinkSet& set;
    engine::AgentSnapshot sources;
    engine::AgentSnapshot targets;
  };

  void Gather(v1::WriteLinksRequest& piece) override {
    if (links_.empty()) links_ = piece.links();
    ColumnsUpload::Gather(piece);
  }

  // Only the device knows which ids are alive.
  void Complete() override {
    const auto take = [this](const engine::Runner& runner, gpu::CommandList& commands) {
      const engine::Simulation& simulation = runner.simulation();
      const model::StateSchema& schema = simulation.program()->schema();
      const model::LinkSet& set = schema.link_set(links_);
      const auto read = [&](std::uint32_t kind) {
        return simulation.ReadAgents(schema.sets[kind].name, commands);
      };
      const engine::AgentSnapshot sources = read(set.source);
      return Ends{simulation.program(), set, sources, set.one_kind() ? sources : read(set.target)};
    };
    backend_.Snapshot(
        name_, Refuse(), take, [this](const Ends& ends, std::uint64_t) { Write(ends); },
        /*even_if_wrong=*/true);
  }

  void Write(const Ends& ends) {
    const auto locate = [](std::size_t row, std::string_view) {
      return fmt::format("row {}", row);
    };
    std::vector<std::string> warnings;
    list_ = engine::LinkList(ends.set, rows_.columns(), locate, warnings);
    list_.CheckEnds(ends.program->schema(), ends.set, engine::AgentIds(ends.sources.ids()),
                    engine::AgentIds(ends.targets.ids()));
    for (const std::string& warning : warnings) response_.add_warnings(warning);
    ApplyEdit(name_, {ends.set.name},
              [this, program = ends.program](engine::Simulation& simulation, auto& commands) {
                if (simulation.program() != program) {
                  throw Error(Error::Code::kPrecondition, "the model was reloaded meanwhile");
                }
                return simulation.WriteLinks(links_, list_, commands);
              });
  }

  std::string links_;
  engine::LinkList list_;
};

class TableUpload : public FileUpload<v1::WriteTableRequest, v1::WriteTableResponse> {
 public:
  using FileUpload::FileUpload;

 private:
  void Complete() override {
    ApplyEdit(whole_.name(), {whole_.table()}, [this](auto& simulation, auto& commands) {
      return engine::WriteTable(simulation, whole_.table(), whole_.data(), commands);
    });
  }
};

class GridUpload : public FileUpload<v1::WriteGridRequest, v1::WriteGridResponse> {
 public:
  using FileUpload::FileUpload;

 private:
  void Complete() override {
    ApplyEdit(whole_.name(), {whole_.grid()}, [this](auto& simulation, auto& commands) {
      return engine::WriteGrid(simulation, whole_.grid(), whole_.data(), commands);
    });
  }
};

class InputUpload : public FileUpload<v1::WriteInputRequest, v1::WriteInputResponse> {
 public:
  using FileUpload::FileUpload;

 private:
  // No text or picture that we read starts like this, and a device such as /dev/zero never ends.
  void Gather(v1::WriteInputRequest& piece) override {
    FileUpload::Gather(piece);
    if (whole_.data().starts_with(std::string_view("\0\0", 2))) {
      formats::RefuseOtherPictures(whole_.data(), FileName());
      throw Invalid("{} is not a text file or a picture", FileName());
    }
  }

  // Only the GPU thread knows the simulation's model, and it must not do the parsing.
  void Complete() override {
    backend_.scheduler.With(whole_.name(), Refuse(), [this](engine::Runner& runner) {
      backend_.bulk.Post(Refuse(),
                         [this, program = runner.simulation().program()] { Parse(*program); });
    });
  }

  grpc::Status Explain(const std::exception& failure) override {
    const auto* advised = dynamic_cast<const formats::AdvisedError*>(&failure);
    if (advised == nullptr) return StatusOf(failure);
    context_.AddTrailingMetadata("throng-advice-bin", advised->advice().SerializeAsString());
    return StatusOf(advised->InSceneTerms(whole_.input()));
  }

  void Parse(const engine::Program& program) {
    v1::GivenInput source;
    source.set_name(whole_.input());
    source.set_file_name(FileName());
    source.set_path(whole_.path());
    *source.mutable_reading() = whole_.reading();
    const engine::InputFile file = engine::ParseInput(program, source, TakeData());
    for (const std::string& warning : file.warnings) response_.add_warnings(Printable(warning));
    const auto apply = [this, file](engine::Simulation& simulation, gpu::CommandList& commands) {
      const engine::Effects effects = file.apply(simulation, commands);
      const auto advice = file.advise ? file.advise(simulation) : std::nullopt;
      if (advice) *response_.mutable_advice() = *advice;
      return effects;
    };
    ApplyEdit(whole_.name(), {whole_.input(), whole_.path()}, apply);
  }

  void Conclude() override {
    if (whole_.more_files()) return Finish(grpc::Status::OK);
    WarnOfBlockages(backend_, whole_.name(), *response_.mutable_warnings(),
                    [this] { Finish(grpc::Status::OK); });
  }
};

class SceneUpload : public FileUpload<v1::ParseSceneRequest, v1::ParseSceneResponse> {
 public:
  using FileUpload::FileUpload;

 private:
  void Complete() override {
    *response_.mutable_scene() = formats::ParseScene(TakeData(), FileName());
    Finish(grpc::Status::OK);
  }
};

class ArchiveUpload : public FileUpload<v1::LoadSimulationRequest, v1::LoadSimulationResponse> {
 public:
  using FileUpload::FileUpload;

 private:
  void Complete() override {
    const bool compiles =
        backend_.library.accepts_uploads() &&
        formats::CheckpointReader(whole_.data(), FileName()).header().scene().has_source();
    compiles ? backend_.compiling.Post(Refuse(), [this] { Load(); }) : Load();
  }

  void Load() {
    const auto answer = [this](v1::Simulation simulation) {
      *response_.mutable_simulation() = std::move(simulation);
      Finish(grpc::Status::OK);
    };
    engine::Archive archive =
        engine::Unpack(TakeData(), FileName(), backend_.library, whole_.folder());
    backend_.scheduler.Create(
        whole_.name(), std::move(archive),
        engine::Lease(Seconds(whole_.lease_seconds()), whole_.keep_after_lease()),
        {answer, Refuse()});
  }
};

}  // namespace

Reader<v1::WriteAgentsRequest>* ReceiveAgents(Backend& backend, Context& context,
                                              v1::WriteAgentsResponse& response) {
  return new AgentsUpload(backend, context, response);
}

Reader<v1::WriteLinksRequest>* ReceiveLinks(Backend& backend, Context& context,
                                            v1::WriteLinksResponse& response) {
  return new LinksUpload(backend, context, response);
}

Reader<v1::WriteTableRequest>* ReceiveTable(Backend& backend, Context& context,
                                            v1::WriteTableResponse& response) {
  return new TableUpload(backend, context, response);
}

Reader<v1::WriteGridRequest>* ReceiveGrid(Backend& backend, Context& context,
                                          v1::WriteGridResponse& response) {
  return new GridUpload(backend, context, response);
}

Reader<v1::WriteInputRequest>* ReceiveInput(Backend& backend, Context& context,
                                            v1::WriteInputResponse& response) {
  return new InputUpload(backend, context, response);
}

Reader<v1::ParseSceneRequest>* ReceiveScene(Backend& backend, Context& context,
                                            v1::ParseSceneResponse& response) {
  return new SceneUpload(backend, context, response);
}

Reader<v1::LoadSimulationRequest>* ReceiveArchive(Backend& backend, Context& context,
                                                  v1::LoadSimulationResponse& response) {
  return new ArchiveUpload(backend, context, response);
}

}  // namespace throng::rpc
