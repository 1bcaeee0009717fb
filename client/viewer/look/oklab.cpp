#include "client/viewer/look/oklab.h"

#include <QColorSpace>
#include <QColorTransform>
#include <QVector3D>
#include <algorithm>
#include <cmath>

namespace throng::viewer {
namespace {

// Oklab is a linear function of these cube roots, so a blend of them is a blend in Oklab.
QVector3D ConeRootsOf(QColor colour) {
  const QColor linear = QColorSpace(QColorSpace::SRgb)
                            .transformationToColorSpace(QColorSpace::SRgbLinear)
                            .map(colour);
  const auto root = [&](float red, float green, float blue) {
    return std::cbrt(red * linear.redF() + green * linear.greenF() + blue * linear.blueF());
  };
  return {root(0.4122215F, 0.5363325F, 0.0514460F), root(0.2119035F, 0.6806995F, 0.1073970F),
          root(0.0883025F, 0.2817188F, 0.6299787F)};
}

}  // namespace

QColor MixInOklab(QColor from, QColor to, float share) {
  const QVector3D roots = ConeRootsOf(from) * (1 - share) + ConeRootsOf(to) * share;
  const auto channel = [cones = roots * roots * roots](QVector3D weights) {
    return std::clamp(QVector3D::dotProduct(weights, cones), 0.0F, 1.0F);
  };
  return QColorSpace(QColorSpace::SRgbLinear)
      .transformationToColorSpace(QColorSpace::SRgb)
      .map(QColor::fromRgbF(channel({4.0767417F, -3.3077116F, 0.2309699F}),
                            channel({-1.2684380F, 2.6097574F, -0.3413194F}),
                            channel({-0.0041961F, -0.7034186F, 1.7076147F})));
}

}  // namespace throng::viewer
