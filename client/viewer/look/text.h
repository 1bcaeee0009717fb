#pragma once

#include <QString>
#include <optional>
#include <string>

namespace throng::viewer {

// "sensor_angle" becomes "Sensor angle".
QString Humanise(const std::string& name);

// A reason from a server or a library, with a capital and a full stop.
QString Sentence(const std::string& reason);

// Whole numbers come in full, with commas from 10,000 on. Others keep `digits` significant digits.
QString FormatNumber(double value, int digits = 6);
// Reads a finite number, with commas only where FormatNumber would put them.
std::optional<double> ParseNumber(const QString& text);

// Qt takes a tooltip that looks like HTML for HTML. This one shows any text as it is.
QString PlainTooltip(const QString& text);

}  // namespace throng::viewer
