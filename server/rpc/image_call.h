#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "server/rpc/backend.h"
#include "server/rpc/download.h"
#include "server/rpc/gate.h"
#include "throng/v1/service.pb.h"

namespace throng::rpc {

// What the two kinds of RenderImage call share: they take what they need of the simulation in one
// batch, and may then go through its last steps on a copy. Only one thread works on one at a time.
class ImageCall : public Download<v1::RenderImageResponse> {
 public:
  ImageCall(Backend& backend, v1::RenderImageRequest request, Rights rights)
      : backend_(backend), request_(std::move(request)), rights_(rights) {}

  void Start();

 protected:
  // The first two run on the GPU thread, and again if room has to be made.
  // Returns the view, with its defaults filled in. Throws Error if it cannot be drawn.
  virtual v1::View Plan(engine::Runner& runner) = 0;
  // Records all that is needed of the simulation itself.
  virtual void Take(const engine::Runner& runner, gpu::CommandList& commands) = 0;
  // On the GPU thread, once that has run.
  virtual void OnTaken() = 0;

  // For Take. The steps are to be gone through so many times.
  void PrepareRerun(const engine::Runner& runner, std::uint64_t steps_back, std::uint64_t rounds,
                    gpu::CommandList& commands);
  // Both keep the call alive for the work, skip that once the call has ended, and end the call if
  // the work throws.
  void OnGpuThread(std::function<void()> work);
  void InBulk(std::function<void()> work);
  // On the GPU thread. Likewise for Rerun::Continue.
  void ContinueRerun(const engine::Rerun::Visit& visit, std::function<void(bool arrived)> then);
  // Sends a piece of the file. OnSent follows.
  void SendPiece(std::string piece) { SendFile(*this, header_, std::move(piece)); }

  const v1::RenderImageRequest& request() const { return request_; }
  const v1::RenderImageResponse& header() const { return header_; }
  std::optional<engine::Rerun>& rerun() { return rerun_; }

 private:
  void Open(engine::Runner& runner);
  void LimitWatcher(std::uint64_t steps);
  std::function<void()> UnlessEnded(std::function<void()> work);

  Backend& backend_;
  const v1::RenderImageRequest request_;
  const Rights rights_;
  v1::RenderImageResponse header_;
  QuotaShare watchers_copy_{backend_.watchers_copies};
  std::optional<engine::Rerun> rerun_;
};

}  // namespace throng::rpc
