#pragma once

#include <string>
#include <utility>

#include "server/base/error.h"
#include "throng/v1/scene.pb.h"

namespace throng::formats {

// The refusal of a file that another v1::Reading would read. what() is the cause alone.
class AdvisedError : public Error {
 public:
  explicit AdvisedError(v1::ReadingAdvice advice)
      : Error(Code::kInvalid, "{}", advice.cause()), advice_(std::move(advice)) {}

  const v1::ReadingAdvice& advice() const { return advice_; }
  // With the way out as a scene spells it.
  Error InSceneTerms(const std::string& input) const;

 private:
  v1::ReadingAdvice advice_;
};

v1::ReadingAdvice AdviseFitting(const std::string& cause);

}  // namespace throng::formats
