#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace throng::stream {

// Something that happens once, and that several may wait for. Use it on one thread.
class OneTimeEvent {
 public:
  bool reached() const { return reached_; }

  // Runs the sequel when it is reached, which may be at once.
  void Then(std::function<void()> sequel) {
    if (reached_) {
      sequel();
    } else {
      sequels_.push_back(std::move(sequel));
    }
  }

  void Reach() {
    reached_ = true;
    for (const auto& sequel : std::exchange(sequels_, {})) sequel();
  }

 private:
  bool reached_ = false;
  std::vector<std::function<void()>> sequels_;
};

}  // namespace throng::stream
