#pragma once

#include <exception>
#include <functional>

#include "server/base/error.h"

namespace throng {

// Told why a request failed. The exception is an Error, unless the server itself is at fault.
using OnFailure = std::function<void(const std::exception&)>;

// Where the outcome of a request goes. Exactly one of the two is called, on any thread.
template <typename T>
struct Reply {
  std::function<void(T)> succeed;
  OnFailure fail;
};

// Runs the work, and reports what it throws.
template <typename Work>
void Attempt(const OnFailure& fail, Work&& work) {
  try {
    std::forward<Work>(work)();
  } catch (const std::exception& failure) {
    fail(failure);
  }
}

// For work that only saves time, so that its failure is no loss.
template <typename Work>
void IfPossible(Work&& work) {
  Attempt([](const std::exception&) {}, std::forward<Work>(work));
}

}  // namespace throng
