#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

namespace throng::client {

// Runs a task on a new thread after every pause, until that thread is destroyed. The task is given
// the thread's stop token, with which to cut its own waits short.
inline std::jthread RepeatEvery(std::chrono::duration<double> pause,
                                std::function<void(const std::stop_token&)> task) {
  return std::jthread([pause, task = std::move(task)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) task(stop);
  });
}

}  // namespace throng::client
