#include "server/formats/client_paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "server/base/strings.h"

namespace throng::formats {
namespace {

// Throng's clients send this in place of their user's name.
constexpr std::string_view kUser = "$USER";

class ClientPath {
 public:
  explicit ClientPath(std::string text) {
    if (!text.starts_with('/')) std::ranges::replace(text, '\\', '/');
    const std::size_t root_length = RootLength(text);
    root_ = text.substr(0, root_length);
    for (const auto& part : std::filesystem::path(text.substr(root_length)).relative_path()) {
      if (part == "..") {
        if (!parts_.empty()) parts_.pop_back();
      } else if (!part.empty() && part != ".") {
        parts_.push_back(part.string());
      }
    }
  }

  std::string text() const { return fmt::format("{}{}", root_, fmt::join(parts_, "/")); }
  std::string name() const { return parts_.empty() ? "" : parts_.back(); }

  std::optional<std::string> WayFrom(const ClientPath& folder, bool through_root) const {
    if (root_.empty() || !Same(root_, folder.root_)) return std::nullopt;
    const auto [down, up] = std::ranges::mismatch(
        parts_, folder.parts_, [this](const auto& a, const auto& b) { return Same(a, b); });
    const auto shared = down - parts_.begin();
    if ((shared == 0 && !through_root) || (shared < 2 && IsInNamedHome())) return std::nullopt;
    std::vector<std::string> way(folder.parts_.end() - up, "..");
    way.insert(way.end(), down, parts_.end());
    return way.empty() ? "." : fmt::format("{}", fmt::join(way, "/"));
  }

 private:
  // Of "/", "C:/" or "//server/share/".
  static std::size_t RootLength(std::string_view text) {
    if (text.size() > 2 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
        text.substr(1, 2) == ":/") {
      return 3;
    }
    if (!text.starts_with("//")) return text.starts_with('/') ? 1 : 0;
    const std::size_t share = std::min(text.find('/', 2), text.size() - 1) + 1;
    return std::min(text.find('/', share), text.size() - 1) + 1;
  }

  // Windows does not mind case.
  bool Same(std::string_view a, std::string_view b) const {
    return root_ == "/" ? a == b : Lowered(a) == Lowered(b);
  }

  bool IsInNamedHome() const {
    return parts_.size() > 2 && (Same(parts_[0], "home") || Same(parts_[0], "Users")) &&
           parts_[1] != kUser;
  }

  std::string root_;
  std::vector<std::string> parts_;
};

// With a slash at its end, which a bare drive or share needs to count as a root.
std::string Folder(const std::string& text) {
  return text.empty() || text.ends_with('/') ? text : text + '/';
}

void ForEachPath(v1::Checkpoint& header, const std::function<void(std::string&)>& change) {
  const auto in_scene = [&](v1::Scene& scene) {
    if (scene.has_source()) change(*scene.mutable_source()->mutable_folder());
    for (auto& [name, input] : *scene.mutable_inputs()) {
      if (input.has_string_value()) change(*input.mutable_string_value());
    }
  };
  in_scene(*header.mutable_scene());
  if (header.has_history()) in_scene(*header.mutable_history());
  if (!header.has_state()) return;
  for (v1::GivenInput& input : *header.mutable_state()->mutable_inputs()) {
    change(*input.mutable_path());
  }
}

}  // namespace

std::string PathInScene(const std::string& path, const std::string& folder) {
  const ClientPath whole(path);
  return whole.WayFrom(ClientPath(Folder(folder)), /*through_root=*/true).value_or(whole.name());
}

// A way starts with "./", which tells it from a bare name.
void MakePathsRelative(v1::Checkpoint& header, const std::string& folder) {
  ForEachPath(header, [&](std::string& path) {
    const ClientPath whole(path);
    const auto way = whole.WayFrom(ClientPath(Folder(folder)), /*through_root=*/false);
    path = way ? "./" + *way : whole.name();
  });
  if (!header.has_state()) return;
  for (v1::GivenInput& input : *header.mutable_state()->mutable_inputs()) {
    input.set_file_name(ClientPath(input.file_name()).name());
  }
}

void MakePathsAbsolute(v1::Checkpoint& header, const std::string& folder) {
  if (folder.empty()) return;
  ForEachPath(header, [&](std::string& path) {
    if (path.starts_with("./")) path = ClientPath(Folder(folder) + path).text();
  });
}

}  // namespace throng::formats
