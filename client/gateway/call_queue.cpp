#include "client/gateway/call_queue.h"

#include <memory>
#include <utility>

namespace throng::gateway {
namespace {

struct Operation {
  std::function<void(bool)> done;
  asio::executor_work_guard<asio::io_context::executor_type> keeps_running;
};

// The operation is also destroyed there, with all that it holds.
void Complete(asio::io_context& io, void* tag, bool ok) {
  std::unique_ptr<Operation> operation(static_cast<Operation*>(tag));
  asio::post(io, [operation = std::move(operation), ok] { operation->done(ok); });
}

}  // namespace

CallQueue::CallQueue(asio::io_context& io) : io_(io), deliverer_([this] { Deliver(); }) {}

CallQueue::~CallQueue() { completions_.Shutdown(); }

void* CallQueue::Tag(std::function<void(bool)> done) {
  return new Operation{std::move(done), asio::make_work_guard(io_)};
}

void CallQueue::Offload(std::function<void()> work, std::function<void()> done) {
  void* const tag = Tag([done = std::move(done)](bool) { done(); });
  asio::post(helper_, [this, work = std::move(work), tag] {
    work();
    Complete(io_, tag, true);
  });
}

void CallQueue::Deliver() {
  void* tag = nullptr;
  for (bool ok = false; completions_.Next(&tag, &ok);) Complete(io_, tag, ok);
}

}  // namespace throng::gateway
