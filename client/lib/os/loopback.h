#pragma once

// TCP ports of 127.0.0.1. Both functions throw std::system_error.

#include <cstdint>

namespace throng::client::os {

// A port that nothing uses at this moment.
std::uint16_t FindFreePort();
bool IsListening(std::uint16_t port);

}  // namespace throng::client::os
