#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace throng {

// A request that cannot be met. what() is one line that names the cause, fit to show to a user.
class Error : public std::runtime_error {
 public:
  enum class Code {
    kInvalid,
    kNotFound,
    kExists,
    kTooLarge,
    kPrecondition,
    kAborted,
    kDenied,
    kShutdown
  };

  template <typename... Args>
  Error(Code code, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), code_(code) {}

  Code code() const { return code_; }

 private:
  Code code_;
};

template <typename... Args>
Error Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return Error(Error::Code::kInvalid, format, std::forward<Args>(args)...);
}

}  // namespace throng
