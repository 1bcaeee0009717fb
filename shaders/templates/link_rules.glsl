// How rules change one set of links. All of it takes effect when the pass ends; see engine/link_change.comp.

// Where a pass over the links leaves their new values, so that it reads only old ones.
$next_arrays

void store_link_$of(uint index, $Link link) {
  $next_stores
}

// One for each link, and then for each request.
ARRAY_uint(, link_fates$of);

void remove_$link(uint source, uint target) {
  uint index = index_of_link_$of(source, target);
  if (index != NO_ID) STORE(link_fates$of, index, GONE_);
}

void remove_$link($Link link) { remove_$link(link.source.id, link.target.id); }

#if $varies
// Requests stand in their order of arrival, which the sort undoes.
buffer link_requests$of { uint requests_made_$of, most_requests_$of; };
ARRAY_uint(, link_lots$of);
$asked_arrays

void ask_for_link_$of(uint source, uint target, $Link link) {
  if (row_of_id_$from(source) == NO_ID || row_of_id_$to(target) == NO_ID) return;
  if (($one_kind == 1 && source == target) || has_$link(source, target)) return;
  uint index = atomicAdd(requests_made_$of, 1u);
  if (index >= most_requests_$of) {
    report_fault_(TOO_MANY_LINKS_);
    return;
  }
  uvec2 ends = as_stored_$of(source, target);
  STORE(asked_link_field_source$of, index, ends.x);
  STORE(asked_link_field_target$of, index, ends.y);
  // Each pair has a draw of its own.
  STORE(link_lots$of, index, ticket_of_(random_stream, pcg4d(uvec4(random_key, ~ends)).xy));
  $asked_stores
}

void add_$link(uint source, uint target) {
  $Link link;
  $zeros
  ask_for_link_$of(source, target, link);
}

#if $has_values
void add_$link(uint source, uint target$parameters) {
  $Link link;
  $assignments
  ask_for_link_$of(source, target, link);
}
#endif
#endif
