#pragma once

#include <QString>
#include <optional>
#include <string>

class QLabel;

namespace throng::viewer {

// "sensor_angle" becomes "Sensor angle".
QString Humanise(const std::string& name);

// A reason from a server or a library, with a capital and a full stop.
QString Sentence(const std::string& reason);

// Whole numbers come in full, with commas from 10,000 on. Others keep `digits` significant digits.
QString FormatNumber(double value, int digits = 6);
// Reads a finite number, with commas only where FormatNumber would put them.
std::optional<double> ParseNumber(const QString& text);

// Qt takes a tooltip or label that looks like HTML for HTML. These two show any text as it is.
QString PlainTooltip(const QString& text);
// The style sheet knows the roles "title", "heading", "key", "dim", "good", "warning" and "alarm".
QLabel* PlainLabel(const QString& text = {}, const char* role = "");
// A plain label that wraps.
QLabel* Paragraph(const QString& text, const char* role);
// One dim line of plain text that gives way, with an ellipsis, when room is short.
QLabel* ElidedLabel(const QString& name);

}  // namespace throng::viewer
