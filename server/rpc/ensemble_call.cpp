// The RunEnsemble call: it gathers the request, and then reads from an EnsembleSession.

#include <memory>
#include <utility>

#include "server/rpc/handlers.h"
#include "server/rpc/view_slot.h"
#include "server/sandbox/untrusted_source.h"

namespace throng::rpc {
namespace {

constexpr std::size_t kLongestEnsembleName = 64;

class EnsembleCall : public EnsembleSession::Reader {
 public:
  EnsembleCall(Backend& backend, Context& context)
      : backend_(backend), context_(context), upload_(backend.upload_bytes) {}

  void ReadNext() {
    UnlessEnding([&] { StartRead(&piece_); });
  }

 private:
  void OnReadDone(bool ok) override {
    if (!ok && context_.IsCancelled()) return End(grpc::Status::CANCELLED);
    backend_.bulk.Post(EndOnFailure(), [self = Self<EnsembleCall>(), ok] {
      ok ? self->Gather() : self->Complete();
    });
  }

  void Gather() {
    backend_.CountUpload(upload_, piece_.ByteSizeLong());
    for (const v1::EnsembleRun& run : piece_.runs()) runs_.Add(run);
    for (const v1::EnsembleFile& file : piece_.files()) runs_.Add(file);
    piece_.clear_runs();
    piece_.clear_files();
    if (!std::exchange(begun_, true)) first_ = piece_;
    ReadNext();
  }

  void Complete() {
    const auto self = Self<EnsembleCall>();
    if (first_.name().size() > kLongestEnsembleName) {
      throw Invalid("name must be up to {} bytes long", kLongestEnsembleName);
    }
    if (first_.forget()) return backend_.scheduler.Post(EndOnFailure(), [self] { self->Forget(); });
    if (!first_.has_ensemble() && first_.name().empty()) {
      throw Invalid("the first message needs an ensemble, or the name of one to go on with");
    }
    slot_.Take(backend_.limits);
    if (!first_.has_ensemble()) {
      return backend_.scheduler.Post(EndOnFailure(), [self] { self->Resume(); });
    }
    Workers& pool = first_.ensemble().scene().has_source() ? backend_.compiling : backend_.bulk;
    pool.Post(EndOnFailure(), [self] { self->Prepare(); });
  }

  void Prepare() {
    if (ended()) return;
    v1::Ensemble& settings = *first_.mutable_ensemble();
    v1::Scene& scene = *settings.mutable_scene();
    if (scene.has_source()) *scene.mutable_source() = model::DecodeSource(scene.source());
    auto program = backend_.library.Compile(scene);
    auto ensemble = std::make_shared<ensemble::Ensemble>(std::move(program), std::move(settings),
                                                         std::move(runs_));
    backend_.scheduler.Post(EndOnFailure(),
                            [self = Self<EnsembleCall>(), ensemble] { self->Begin(ensemble); });
  }

  // The rest runs on the GPU thread.

  void Begin(const std::shared_ptr<ensemble::Ensemble>& ensemble) {
    if (ended()) return;
    const bool named = !first_.name().empty();
    const auto session = std::make_shared<EnsembleSession>(backend_.scheduler, backend_.bulk,
                                                           ensemble, upload_.held(), named);
    session_ = session;
    if (named) {
      backend_.ensembles.Add(first_.name(), session);
    } else {
      owned_ = session;
    }
    session->SendTo(shared_from_this(), 0);
  }

  void Resume() {
    if (ended()) return;
    const auto session = backend_.ensembles.Get(first_.name());
    // A call whose link is lost may not have ended yet, and then it still has the share.
    if (session->unread_since() != Clock::time_point::max()) {
      backend_.CountUpload(upload_, session->upload_bytes());
    }
    session_ = session;
    session->SendTo(shared_from_this(), first_.responses_received());
  }

  void Forget() {
    backend_.ensembles.Delete(first_.name());
    End(grpc::Status::OK);
  }

  void OnDrained() override {
    backend_.scheduler.Post(EndOnFailure(), [self = Self<EnsembleCall>()] {
      if (const auto session = self->session_.lock()) session->Advance();
    });
  }

  void OnClosed() override {
    engine::GpuThread& thread = backend_.scheduler.thread();
    thread.Post([self = Self<EnsembleCall>(), &thread, &named = backend_.ensembles] {
      const auto session = self->session_.lock();
      if (!session) return;
      session->Lose(*self);
      self->owned_.reset();
      named.DeleteStale(thread);
    });
  }

  Backend& backend_;
  Context& context_;
  ViewSlot slot_;
  QuotaShare upload_;
  v1::RunEnsembleRequest piece_;
  bool begun_ = false;
  // Without its runs and files.
  v1::RunEnsembleRequest first_;
  ensemble::RunList runs_;
  std::weak_ptr<EnsembleSession> session_;
  // The same, if it has no name, and so ends with the call.
  std::shared_ptr<EnsembleSession> owned_;
};

}  // namespace

EnsembleReactor* ServeEnsemble(Backend& backend, Context& context) {
  const auto call = EnsembleSession::Reader::Open<EnsembleCall>(backend, context);
  call->ReadNext();
  return call.get();
}

}  // namespace throng::rpc
