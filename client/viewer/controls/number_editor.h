#pragma once

#include <functional>

#include "client/viewer/controls/editor.h"
#include "client/viewer/controls/slider_scale.h"
#include "client/viewer/controls/text_entry.h"

namespace throng::viewer {

// What is not a number stays as typed, for the server to say what would be valid.
Value TypedNumber(const QString& text);

// A slider over the handy range, and an entry for any value.
class NumberEditor : public Editor {
 public:
  // `component` says which part of a vector it edits.
  explicit NumberEditor(const Setup& setup, int component = 0);

  void Show(const Value& value) override;
  void SetTint(QColor tint) override;

 private:
  class Bar;

  void ShowInEntry(double number);
  void CommitPosition(int position);

  const SliderScale scale_;
  const int digits_;
  const std::function<void(const Value&)> on_edit_;
  Bar* bar_;
  TextEntry* entry_;
};

}  // namespace throng::viewer
