#pragma once

#include <cstdint>

namespace throng::client::os {

// A TCP port of 127.0.0.1 that nothing uses at this moment. Throws std::system_error. It is for the
// benchmarks, and so for POSIX systems only.
std::uint16_t FindFreePort();

}  // namespace throng::client::os
