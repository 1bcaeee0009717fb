#pragma once

#include <vector>

namespace throng::viewer {

// Those who have subscribed to an object's events, which they hear in that order.
template <typename Listener>
class Listeners {
 public:
  void Add(Listener* listener) { listeners_.push_back(listener); }

  template <typename... Parameters, typename... Arguments>
  void Tell(void (Listener::*event)(Parameters...), const Arguments&... arguments) const {
    for (Listener* listener : listeners_) (listener->*event)(arguments...);
  }

 private:
  std::vector<Listener*> listeners_;
};

}  // namespace throng::viewer
