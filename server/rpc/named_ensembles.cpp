#include "server/rpc/named_ensembles.h"

#include <algorithm>
#include <utility>

#include "server/base/name_lookup.h"

namespace throng::rpc {
namespace {

constexpr Seconds kKeptTime{86'400};
constexpr std::ptrdiff_t kMostUnread = 16;

constexpr auto kUnreadSince = [](const auto& named) { return named.second->unread_since(); };
constexpr auto kIsUnread = [](const auto& named) {
  return kUnreadSince(named) != Clock::time_point::max();
};

}  // namespace

void NamedEnsembles::Add(const std::string& name, std::shared_ptr<EnsembleSession> session) {
  sessions_[name] = std::move(session);
}

std::shared_ptr<EnsembleSession> NamedEnsembles::Get(const std::string& name) const {
  if (const auto found = sessions_.find(name); found != sessions_.end()) return found->second;
  throw Error(Error::Code::kNotFound,
              "there is no ensemble {} to go on with; one without a reader is deleted after a day, "
              "or when its room is needed",
              Quoted(name));
}

bool NamedEnsembles::HoldTooMuch() const {
  std::uint64_t uploaded = 0;
  for (const auto& named : sessions_)
    uploaded += kIsUnread(named) ? named.second->upload_bytes() : 0;
  return std::ranges::count_if(sessions_, kIsUnread) > kMostUnread ||
         gpu::DivideUp(uploaded, 1 << 20) > limits_.upload_mib;
}

void NamedEnsembles::DeleteStale(engine::GpuThread& thread) {
  const Clock::time_point now = Clock::now();
  std::erase_if(sessions_, [&](const auto& named) {
    return kIsUnread(named) && now - kUnreadSince(named) >= kKeptTime;
  });
  while (HoldTooMuch()) {
    sessions_.erase(std::ranges::min_element(sessions_, {}, kUnreadSince));
  }
  const auto oldest = std::ranges::min_element(sessions_, {}, kUnreadSince);
  if (oldest == sessions_.end() || !kIsUnread(*oldest) || std::exchange(alarm_set_, true)) return;
  thread.PostAt(After(kUnreadSince(*oldest), kKeptTime), [this, &thread] {
    alarm_set_ = false;
    DeleteStale(thread);
  });
}

bool NamedEnsembles::MakeRoom(std::uint64_t bytes) {
  std::uint64_t held = 0;
  for (const auto& named : sessions_) held += kIsUnread(named) ? named.second->bytes() : 0;
  if (held == 0 || held < bytes) return false;
  const auto oldest = std::ranges::min_element(sessions_, {}, kUnreadSince);
  oldest->second->Discard();
  sessions_.erase(oldest);
  return true;
}

}  // namespace throng::rpc
