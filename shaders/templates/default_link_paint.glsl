// The drawing of a set of links for which the model declares none.
void default_paint_$link($Link link) {
  Point from = link.source.position, to = link.target.position;
  draw_link(from, to, 0.0, vec3(0.55, 0.62, 0.75), 0.5 * link_opacity(from, to, $link_count));
}
