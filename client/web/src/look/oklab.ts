// Blends colours as the server's ramp does: in Björn Ottosson's Oklab. That is a linear function of
// the cube roots of the cones' responses, so a blend of those is a blend in Oklab.

const TO_CONES = [
  [0.4122215, 0.5363325, 0.051446],
  [0.2119035, 0.6806995, 0.107397],
  [0.0883025, 0.2817188, 0.6299787],
];
const FROM_CONES = [
  [4.0767417, -3.3077116, 0.2309699],
  [-1.268438, 2.6097574, -0.3413194],
  [-0.0041961, -0.7034186, 1.7076147],
];

function times(matrix: number[][], vector: number[]): number[] {
  return matrix.map((row) => row.reduce((sum, weight, at) => sum + weight * (vector[at] ?? 0), 0));
}

function coneRootsOf(colour: string): number[] {
  const linear = [1, 3, 5]
    .map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  return times(TO_CONES, linear).map(Math.cbrt);
}

/** `from` at share 0, and `to` at share 1. Colours are "#rrggbb". */
export function mixInOklab(from: string, to: string, share: number): string {
  const [first, second] = [coneRootsOf(from), coneRootsOf(to)];
  const cones = first.map((root, at) => (root * (1 - share) + (second[at] ?? 0) * share) ** 3);
  const digits = times(FROM_CONES, cones)
    .map((it) => Math.min(Math.max(it, 0), 1))
    .map((it) => (it <= 0.0031308 ? it * 12.92 : 1.055 * it ** (1 / 2.4) - 0.055))
    .map((it) =>
      Math.round(255 * it)
        .toString(16)
        .padStart(2, "0"),
    );
  return `#${digits.join("")}`;
}
