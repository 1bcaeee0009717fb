#pragma once

#include <QString>

class QLabel;

namespace throng::viewer {

// Shows any text as it is, even if it looks like HTML.
// The style sheet knows the roles "title", "heading", "key", "dim", "good", "warning" and "alarm".
QLabel* PlainLabel(const QString& text = {}, const char* role = "");
// A plain label that wraps.
QLabel* Paragraph(const QString& text, const char* role);
// One dim line of plain text that gives way, with an ellipsis, when room is short.
QLabel* ElidedLabel(const QString& name);

}  // namespace throng::viewer
