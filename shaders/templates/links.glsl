// One set of links. The blanks are filled by server/compiler/link_glsl.cpp.
//
//   for_each_contact(link, agent) exposure += link.weight * link.other.load;
//
// Links are stored once, in order of source and then target. An undirected link's source is its lower id.

STATE buffer link_tally$of { uint $link_count, refused_links_$of; };
$arrays
// Their indices, in order of target and then source.
ARRAY_uint(STATE, links_by_target$of);

struct $Link {
  $Source source;
  $Target target;
#if $one_kind
  $Source other;
#endif
  bool outgoing;
  $members
};

uvec2 ends_of_link_$of(uint index) {
  return uvec2(LOAD(uint, link_field_source$of, index), LOAD(uint, link_field_target$of, index));
}

// Of its agents, it has only the ids.
$Link load_bare_link_$of(uint index) {
  $Link link;
  uvec2 ends = ends_of_link_$of(index);
  link.source.id = ends.x;
  link.target.id = ends.y;
  $loads
  return link;
}

void add_agents_$of(inout $Link link, bool outgoing, uint own_row, uint other_row) {
  link.outgoing = outgoing;
  find_in_row_$from(outgoing ? own_row : other_row, link.source);
  find_in_row_$to(outgoing ? other_row : own_row, link.target);
#if $one_kind
  find_in_row_$from(other_row, link.other);
#endif
}

$Link load_link_$of(uint index) {
  $Link link = load_bare_link_$of(index);
  add_agents_$of(link, true, row_of_id_$from(link.source.id), row_of_id_$to(link.target.id));
  return link;
}

uint id_in_list_$of(bool by_target, uint place) {
  if (by_target) return LOAD(uint, link_field_target$of, LOAD(uint, links_by_target$of, place));
  return LOAD(uint, link_field_source$of, place);
}

// The first place from `low` up to `high` that has this id or a greater one.
uint search_list_$of(bool by_target, uint id, uint low, uint high) {
  while (low < high) {
    uint middle = (low + high) / 2u;
    if (id_in_list_$of(by_target, middle) < id) low = middle + 1u;
    else high = middle;
  }
  return low;
}

// Most runs are short, so their end is first sought nearby.
uvec2 run_in_list_$of(bool by_target, uint id) {
  uint count = $link_count, first = search_list_$of(by_target, id, 0u, count), near = first + 31u;
  if (near >= count || id_in_list_$of(by_target, near) == id) near = count;
  return uvec2(first, search_list_$of(by_target, id + 1u, first, near) - first);
}

LinkWalk_ walk_from_$of($Source agent) { return LinkWalk_(uvec2(0), run_in_list_$of(false, agent.id), agent.row, 0u); }
LinkWalk_ walk_to_$of($Target agent) { return LinkWalk_(run_in_list_$of(true, agent.id), uvec2(0), agent.row, 0u); }

#if $one_kind
LinkWalk_ walk_$of($Source agent) {
  return LinkWalk_(run_in_list_$of(true, agent.id), run_in_list_$of(false, agent.id), agent.row, 0u);
}
#else
LinkWalk_ walk_$of($Source agent) { return walk_from_$of(agent); }
LinkWalk_ walk_$of($Target agent) { return walk_to_$of(agent); }
#endif

bool take_link_$of(inout LinkWalk_ walk, out $Link link) {
  if (walk.taken >= length_of_walk_(walk)) return false;
  bool outgoing = walk.taken >= walk.incoming.y;
  uint index = walk.outgoing.x + walk.taken - walk.incoming.y;
  if (!outgoing) index = LOAD(uint, links_by_target$of, walk.incoming.x + walk.taken);
  ++walk.taken;
  link = load_bare_link_$of(index);
#if $one_kind
  uint other_row = row_of_id_$from(outgoing ? link.target.id : link.source.id);
#else
  uint other_row = outgoing ? row_of_id_$to(link.target.id) : row_of_id_$from(link.source.id);
#endif
  add_agents_$of(link, outgoing, walk.row, other_row);
  return true;
}

// The outer loop runs once, so `break` and `continue` work as in any loop.
#define WALK_$of(link_, start_) \
  for (LinkWalk_ walk_ = start_; walk_.taken != NO_ID; walk_.taken = NO_ID) \
    for ($Link link_; take_link_$of(walk_, link_);)
#define for_each_$link(link_, agent_) WALK_$of(link_, walk_$of(agent_))
#if $directed
#define for_each_$link_from(link_, agent_) WALK_$of(link_, walk_from_$of(agent_))
#define for_each_$link_to(link_, agent_) WALK_$of(link_, walk_to_$of(agent_))
#endif

bool take_any_link_$of(LinkWalk_ walk, out $Link link) {
  uint fraction, bits = pcg4d(uvec4(random_key, random_stream, 0x80000000u + random_draws++)).x;
  umulExtended(bits, length_of_walk_(walk), walk.taken, fraction);
  return take_link_$of(walk, link);
}

uint $link_degree($Source agent) { return length_of_walk_(walk_$of(agent)); }
bool random_$link($Source agent, out $Link link) { return take_any_link_$of(walk_$of(agent), link); }
#if !$one_kind
uint $link_degree($Target agent) { return length_of_walk_(walk_$of(agent)); }
bool random_$link($Target agent, out $Link link) { return take_any_link_$of(walk_$of(agent), link); }
#endif

uvec2 as_stored_$of(uint source, uint target) {
  return $directed == 1 || source < target ? uvec2(source, target) : uvec2(target, source);
}

// NO_ID if they are not linked.
uint index_of_link_$of(uint source, uint target) {
  uvec2 ends = as_stored_$of(source, target);
  uint low = 0u, high = $link_count;
  while (low < high) {
    uint middle = (low + high) / 2u;
    if (pair_before_(ends_of_link_$of(middle), ends)) low = middle + 1u;
    else high = middle;
  }
  return low < $link_count && ends_of_link_$of(low) == ends ? low : NO_ID;
}

bool has_$link(uint source, uint target) { return index_of_link_$of(source, target) != NO_ID; }

// It is seen from the first of the two.
bool find_$link(uint source, uint target, out $Link link) {
  uint index = index_of_link_$of(source, target);
  if (index == NO_ID) return false;
  link = load_bare_link_$of(index);
  add_agents_$of(link, link.source.id == source, row_of_id_$from(source), row_of_id_$to(target));
  return true;
}
