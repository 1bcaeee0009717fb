vec3 water(vec2 pixel) {
  float height = 1.0 - pixel.y / float(camera.size.y);
  return backdrop(pixel, look.background) * (0.55 + 1.1 * height * height);
}

// The point at this distance behind a fish, had it always turned as it does now.
vec3 behind(Agent fish, float way) {
  return fish.position - way * fish.velocity + 0.5 * way * way * fish.turn / max(params.speed, 0.1);
}

void paint(Agent fish) {
  float haze = smoothstep(-10.0, 16.0, depth_of(fish.position) - camera.distance);
  float across = 0.5 + 0.5 * dot(fish.velocity, camera.right);
  vec3 colour = mix(mix(vec3(0.25, 0.85, 1.0), vec3(1.0, 0.75, 0.35), across), look.background, 0.7 * haze);

  const int PIECES = 4;
  for (int i = 0; i < PIECES; ++i) {
    vec2 ends = vec2(i + 1, i) / float(PIECES), fade = 1.0 - ends;
    draw_line(behind(fish, 0.6 + look.wake * ends.x), behind(fish, 0.6 + look.wake * ends.y), 0.09, colour, 0.5 * fade);
  }
  vec3 shoulder = behind(fish, 0.2), side = 0.17 * unit(cross(fish.velocity, camera.forward));
  draw_triangle(shoulder + side, shoulder - side, behind(fish, 1.1), vec4(colour, 1));
  draw_triangle(shoulder + side, shoulder - side, behind(fish, -0.15), vec4(colour, 1));
}

vec3 shine(vec3 colour) { return to_light(colour); }

vec3 glow(vec2 pixel) { return canvas_at(pixel) + 1.2 * halo_at(pixel / vec2(camera.size)); }
