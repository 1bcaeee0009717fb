// One kind of agent: its type, its number, and an array for each field. The blanks are filled by
// server/compiler/kind_glsl.cpp.

// It lives on the device, because kernels are dispatched from it. It is not a uniform block, because
// lavapipe 22.3 corrupts its own memory when a kernel has more than three of those. Its binding
// is explicit, because glslang gives none to what only an initialiser uses.
layout(binding = $binding) readonly buffer population$of {
  uvec3 groups_$of;
  uint live_$of, room_$of;
};
uint $agent_count = live_$of, capacity_$of = room_$of;

struct $Agent { $members};

$arrays
$Agent load_agent$of(uint slot) {
  $Agent agent;
  agent.row = slot;
  $loads
  return agent;
}

// An agent as a run of words in an array of uint, with its id first and without its row.
#define PACK_$of(array_, first_, agent_) $pack
#define UNPACK_$of(array_, first_, agent_) $unpack
const uint PACKED_WORDS_$of = $words;

#ifndef DRAWING
void store_agent$of(uint slot, $Agent agent) {
  $stores
}

// The comparison of a field that is never assigned folds away, and its store with it.
void update_agent$of(uint slot, $Agent old, $Agent agent) {
  $updates
}

#ifdef CHECKED
void check_agent_$of($Agent agent) {
  $checks
}
#endif

#if $reordered
// Once scanned, cell c of lib/cells.glsl holds the sorted slots from cell_starts[c] up to cell_starts[c + 1].
ARRAY_uint(, cell_starts$of);

$sorted_arrays
$Agent load_sorted$of(uint slot) {
  $Agent agent;
  agent.row = slot;
  $sorted_loads
  return agent;
}

void store_sorted$of(uint slot, $Agent agent) {
  $sorted_stores
}
#endif
#endif
