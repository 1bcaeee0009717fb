#include "server/access/accounts.h"

#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"

namespace throng::rpc {
namespace {

constexpr Seconds kMemoryOfStandings{5};

struct User {
  std::string name;
  // Nothing for a number that has no entry, as in many containers.
  std::optional<gid_t> group;
};

// Calls getpwuid_r or its like, with as much room as the entry's texts need.
template <typename Entry, typename Key>
bool LookUp(int (*find)(Key, Entry*, char*, std::size_t, Entry**), Key key, Entry& entry,
            std::vector<char>& texts) {
  Entry* found = nullptr;
  do {
    texts.resize(2 * texts.size() + 1024);
  } while (find(key, &entry, texts.data(), texts.size(), &found) == ERANGE);
  return found != nullptr;
}

User UserOf(uid_t account) {
  passwd entry{};
  std::vector<char> texts;
  if (!LookUp(getpwuid_r, account, entry, texts)) return {std::to_string(account)};
  return {entry.pw_name, entry.pw_gid};
}

bool IsMember(const User& user, gid_t group) {
  if (!user.group) return false;
  std::vector<gid_t> groups;
  int count = 32;
  do {
    groups.resize(count);
  } while (getgrouplist(user.name.c_str(), *user.group, groups.data(), &count) < 0);
  groups.resize(count);
  return std::ranges::count(groups, group) > 0;
}

}  // namespace

Accounts::Accounts(std::string group, uid_t owner) : group_(std::move(group)), owner_(owner) {
  if (group_.empty()) return;
  ::group entry{};
  std::vector<char> texts;
  if (!LookUp(getgrnam_r, group_.c_str(), entry, texts)) {
    throw Invalid("--allow-group names {}, but this machine has no such group", Quoted(group_));
  }
  group_id_ = entry.gr_gid;
}

std::string Accounts::WhyRefused(std::optional<uid_t> account) const {
  if (!account) {
    return "this server serves only its owner's account, and cannot tell whose this call is, as "
           "when it comes from outside a container; start the server with --token-file, or with "
           "--allow-anonymous";
  }
  if (*account == owner_ || *account == 0) return {};
  const std::scoped_lock lock(mutex_);
  Standing& standing = standings_[*account];
  if (Clock::now() >= standing.stale_at) {
    standing = {Judge(*account), After(Clock::now(), kMemoryOfStandings)};
  }
  return standing.refusal;
}

std::string Accounts::Judge(uid_t account) const {
  const User user = UserOf(account);
  if (group_.empty()) {
    return fmt::format(
        "this server belongs to another account, and does not serve {}; its owner can share it "
        "with --allow-group, --token-file or --allow-anonymous",
        Quoted(user.name));
  }
  if (IsMember(user, group_id_)) return {};
  return fmt::format(
      "this server serves the group '{0}', which the account '{1}' is not in; an administrator can "
      "add it with `usermod -aG {0} {1}`",
      group_, user.name);
}

}  // namespace throng::rpc
