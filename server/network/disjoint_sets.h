#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace throng::network {

// Union-find over the numbers below a count, each of which starts in a set of its own.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t Of(std::size_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  // Returns whether they were apart.
  bool Unite(std::size_t a, std::size_t b) {
    a = Of(a);
    b = Of(b);
    parents_[a] = b;
    return a != b;
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace throng::network
