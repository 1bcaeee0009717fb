#include "client/viewer/controls/notice.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr std::chrono::seconds kWarningTime(10);
constexpr std::chrono::seconds kConfirmationTime(5);
constexpr int kGreatestWidth = 600;
constexpr int kPadding = 44;

}  // namespace

Notice::Notice() {
  setObjectName("notice");
  setTextFormat(Qt::PlainText);
  setAlignment(Qt::AlignCenter);
  setWordWrap(true);
  hide();
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, [this] { Display(standing_); });
}

void Notice::SetStanding(const QString& text) {
  if (std::exchange(standing_, text) == text) return;
  if (!text.isEmpty() || !timer_.isActive()) Display(text);
}

void Notice::Warn(const QString& text) {
  Display(text);
  timer_.start(kWarningTime);
}

void Notice::Confirm(const QString& text) {
  Display(text, "good");
  timer_.start(kConfirmationTime);
}

void Notice::mousePressEvent(QMouseEvent* /*event*/) { Display(standing_); }

void Notice::Display(const QString& text, const char* role) {
  timer_.stop();
  theme::SetRole(this, role);
  setText(text);
  setMaximumWidth(std::min(kGreatestWidth, fontMetrics().size(0, text).width() + kPadding));
  setVisible(!text.isEmpty());
}

}  // namespace throng::viewer
