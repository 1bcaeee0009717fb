#pragma once

#include <memory>
#include <vector>

// Ways to reach an object without keeping it alive.
namespace throng::engine {

// A function that calls the method if the object still exists.
template <typename T, typename... Args>
auto Weakly(T* object, void (T::*method)(Args...)) {
  return [weak = object->weak_from_this(), method](Args... args) {
    if (const auto self = weak.lock()) (*self.*method)(args...);
  };
}

// Objects that leave the list when their owners let go of them, on whatever thread.
template <typename T>
class WeakList {
 public:
  void Add(const std::shared_ptr<T>& item) { items_.push_back(item); }

  void Remove(const T& unwanted) {
    std::erase_if(items_, [&](const auto& item) { return item.lock().get() == &unwanted; });
  }

  // A copy, so the list may change while it is walked.
  std::vector<std::shared_ptr<T>> Live() {
    std::vector<std::shared_ptr<T>> live;
    for (const auto& item : items_) {
      if (auto locked = item.lock()) live.push_back(std::move(locked));
    }
    items_.assign(live.begin(), live.end());
    return live;
  }

 private:
  std::vector<std::weak_ptr<T>> items_;
};

}  // namespace throng::engine
