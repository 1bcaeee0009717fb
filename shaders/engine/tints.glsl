// The colour of each agent as 0xrrggbb, while the parameter `colour_by` names a column. See darkroom/tint.comp.
ARRAY_uint(, tints_);
// Is added once the model has drawn a shape for the agent.
const uint HAS_SHAPE_ = 1u << 24;

// Makes the shapes that follow take the agent's colour, and returns its entry.
uint take_tint_(uint slot) {
  tinted_ = OPAQUE(arguments.tinted) != 0u;
  uint entry = LOAD(uint, tints_, tinted_ ? slot : 0u);
  tint_ = unpackUnorm4x8(entry).bgr;
  return entry;
}
