// The shapes of ships, and where a ray meets one. In a ship's own space x is to the side, y up and z
// ahead, and it is 1 long. Craft, birds and fish share one body plan, mirrored in x.

struct Ellipsoid {
  vec3 centre, radii;
};

struct Design {
  Ellipsoid body, head, pod;
  mat3 wing, wing_tip, fin;  // triangles
};

const uint PART_BODY = 0u, PART_HEAD = 1u, PART_POD = 2u, PART_WING = 3u, PART_WING_TIP = 4u, PART_FIN = 5u;

Design craft() {
  return Design(Ellipsoid(vec3(0, 0, 0.04), vec3(0.1, 0.058, 0.46)),
                Ellipsoid(vec3(0, 0.038, 0.17), vec3(0.048, 0.048, 0.15)),
                Ellipsoid(vec3(0.15, 0, -0.2), vec3(0.056, 0.052, 0.26)),
                mat3(vec3(0.03, 0, 0.3), vec3(0.58, -0.04, -0.36), vec3(0.03, 0, -0.27)),
                mat3(vec3(0.445, -0.03, -0.2), vec3(0.63, 0.09, -0.48), vec3(0.58, -0.04, -0.36)),
                mat3(vec3(0.14, 0.03, -0.1), vec3(0.23, 0.23, -0.46), vec3(0.15, 0.02, -0.38)));
}

// An animal's pods are its eyes, and its fins its tail.
Design bird(float beat) {
  vec3 wrist = vec3(0.34, 0.04 + 0.1 * beat, 0.24), heel = vec3(0.03, 0.02, -0.14);
  return Design(Ellipsoid(vec3(0, 0, 0.04), vec3(0.085, 0.08, 0.33)),
                Ellipsoid(vec3(0, 0.03, 0.36), vec3(0.055, 0.055, 0.11)),
                Ellipsoid(vec3(0.04, 0.05, 0.4), vec3(0.014)),
                mat3(vec3(0.03, 0.02, 0.2), wrist, heel),
                mat3(wrist, vec3(0.66, 0.3 * beat, -0.12), mix(wrist, heel, 0.7)),
                mat3(vec3(0, 0.01, -0.15), vec3(0.15, 0, -0.55), vec3(0, 0.01, -0.38)));
}

// Its head is part of its body, so that ellipsoid makes the root of the tail.
Design fish(float beat) {
  return Design(Ellipsoid(vec3(0, 0, 0.08), vec3(0.075, 0.16, 0.42)),
                Ellipsoid(vec3(0, 0, -0.22), vec3(0.03, 0.06, 0.2)),
                Ellipsoid(vec3(0.04, 0.035, 0.37), vec3(0.024)),
                mat3(vec3(0.06, -0.04, 0.24), vec3(0.24 + 0.05 * beat, -0.12, 0), vec3(0.06, -0.04, 0.1)),
                mat3(vec3(0.001, 0.12, 0.24), vec3(0.001, 0.29, -0.08), vec3(0.001, 0.08, -0.2)),
                mat3(vec3(0.001, 0, -0.32), vec3(0.001, 0.2, -0.58), vec3(0.001, -0.2, -0.58)));
}

// `beat` goes from -1 to 1 and back.
Design design(float beat) {
  if (look.shape == SHAPE_BIRD) return bird(beat);
  if (look.shape == SHAPE_FISH) return fish(beat);
  return craft();
}

struct Hit {
  float depth;
  uint part;
  vec3 normal;
  float margin;  // on a triangle, the share of the way in from its first edge
};

const float MISSED = 1e30;

void meet(Ellipsoid shape, uint part, vec3 from, vec3 ray, inout Hit hit) {
  vec3 start = (from - shape.centre) / shape.radii, along = ray / shape.radii;
  float middle = -dot(start, along) / dot(along, along);
  vec3 closest = start + middle * along;
  float inside = 1.0 - dot(closest, closest), half_chord = sqrt(max(inside, 0.0) / dot(along, along));
  if (inside > 0.0 && middle - half_chord < hit.depth) {
    hit = Hit(middle - half_chord, part, (closest - half_chord * along) / shape.radii, 1.0);
  }
}

// By Tomas Moller and Ben Trumbore.
void meet(mat3 corners, uint part, vec3 from, vec3 ray, inout Hit hit) {
  vec3 ab = corners[1] - corners[0], ac = corners[2] - corners[0], start = from - corners[0];
  vec3 normal = cross(ab, ac), swept = cross(start, ray);
  vec3 solved = vec3(-dot(ac, swept), dot(ab, swept), -dot(normal, start)) / dot(ray, normal);
  if (min(solved.x, solved.y) >= 0.0 && solved.x + solved.y <= 1.0 && solved.z < hit.depth) {
    hit = Hit(solved.z, part, faceforward(normal, ray, normal), solved.y);
  }
}

// The first hit anywhere on the line.
Hit meet_ship(Design ship, vec3 from, vec3 ray) {
  Hit hit = Hit(MISSED, PART_BODY, vec3(0, 1, 0), 1.0);
  meet(ship.body, PART_BODY, from, ray, hit);
  meet(ship.head, PART_HEAD, from, ray, hit);
  // Each side in turn, by mirroring the ray and what it has hit so far.
  const vec3 MIRROR = vec3(-1, 1, 1);
  for (int side = 0; side < 2; ++side, from *= MIRROR, ray *= MIRROR, hit.normal *= MIRROR) {
    meet(ship.pod, PART_POD, from, ray, hit);
    meet(ship.wing, PART_WING, from, ray, hit);
    meet(ship.wing_tip, PART_WING_TIP, from, ray, hit);
    meet(ship.fin, PART_FIN, from, ray, hit);
  }
  hit.normal = normalize(hit.normal);
  return hit;
}
