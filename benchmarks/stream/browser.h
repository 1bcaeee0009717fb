#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/lib/os/process.h"

namespace throng::bench {

// A `throng web` process.
class Gateway {
 public:
  // Without a server's address, it starts a private one.
  explicit Gateway(const std::string& program, const std::string& server = "");

  const std::string& address() const { return address_; }
  // The owner's link, by way of this address: the gateway's own, or that of a relay to it.
  std::string LinkVia(const std::string& address) const;

 private:
  client::os::Process process_;
  std::string address_;
  std::string fragment_;
};

// Chromium, driven by browser.js, which says what each method does. Times are in milliseconds. A
// method that does not concern all pages acts on the newest.
class Browser {
 public:
  struct Load {
    double time_to_frame = 0;
    double bytes = 0;
  };

  // The command runs browser.js.
  explicit Browser(const std::vector<std::string>& command);

  // The size is the window's, and at first that of a small laptop.
  Load Open(const std::string& link, int width = 1366, int height = 768) const;
  void Close() const;
  void Fit(std::uint32_t width, std::uint32_t height) const;
  std::vector<double> Frames() const;
  double Point(std::uint64_t n) const;
  std::string Share() const;
  void Edit(const std::string& text) const;
  void Key(const std::string& key) const;
  double Pass(std::uint64_t step) const;

 private:
  // Throws if the script fails.
  std::string Ask(const std::string& command) const;

  client::os::Process process_;
};

}  // namespace throng::bench
