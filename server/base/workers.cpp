#include "server/base/workers.h"

// Boost 1.74's Asio needs this first.
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>

namespace throng {

namespace asio = boost::asio;

struct Workers::Pool : asio::thread_pool {
  using thread_pool::thread_pool;
};

Workers::Workers(unsigned threads) : pool_(std::make_unique<Pool>(threads)), size_(threads) {}

Workers::~Workers() = default;

void Workers::Post(std::function<void()> task) {
  asio::post(pool_->get_executor(), std::move(task));
}

void Workers::Post(OnFailure fail, std::function<void()> task) {
  Post([fail = std::move(fail), task = std::move(task)] { Attempt(fail, task); });
}

void Workers::PostAt(Clock::time_point time, std::function<void()> task) {
  auto timer = std::make_shared<asio::steady_timer>(pool_->get_executor(), time);
  timer->async_wait([timer, task = std::move(task)](const boost::system::error_code& error) {
    if (!error) task();
  });
}

void Workers::OnTermination(std::function<void()> task) {
  auto signals = std::make_shared<asio::signal_set>(pool_->get_executor(), SIGINT, SIGTERM);
  signals->async_wait(
      [signals, task = std::move(task)](const boost::system::error_code& error, int) {
        if (!error) task();
      });
}

void Workers::Stop() {
  pool_->stop();
  pool_->join();
}

}  // namespace throng
