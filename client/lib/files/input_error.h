#pragma once

#include <stdexcept>

namespace throng::client {

// Something that the user gave is wrong. what() is one line that names it and says what is valid.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace throng::client
