#pragma once

#include <cstdint>

namespace throng::engine {

// Raise it with every change to what the engine or a built-in model computes. Recordings and sweep
// journals hold it, and so can tell a correction from another device's rounding.
inline constexpr std::uint32_t kResultsVersion = 3;

}  // namespace throng::engine
