#pragma once

#include <QColor>

namespace throng::viewer {

// `from` at share 0 and `to` at share 1, blended as the server's ramp is: in Björn Ottosson's
// Oklab.
QColor MixInOklab(QColor from, QColor to, float share);

}  // namespace throng::viewer
