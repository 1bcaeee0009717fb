#version 450
// Merges the requests of a pass into a set of links, and drops the links that are gone. Items 0 to m - 1 are
// the links in order, and the next n are the requests in order. With K(i) items kept before item i, and
// b(i) the first item of the other part that does not come before i:
//   new place of item i = K(i) + K(b(i)) - K(m)
// This is done for the order by source, which moves the links, and then for the order by target.
//
//   BURY   marks what has a dead agent at an end
//   SORT   one round of a merge sort of the requests, by their ends and then by lot
//   FLAG   sums[i] = 1 if item i is kept, which of equal requests only the first is; a scan then gives K
//   JUDGE  if there is not room for all requests, turns some down, each with the same chance
//   PLACE  by source, fates[entry] = its new index; by target, lists those indices
//   MOVE   copies one array's values to their new indices
//   COUNT  notes the new number

#define ARGUMENTS uint invocations; uint capacity; uint by_target; uint run; uint stride;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

buffer tally { uint links_alive, links_refused; };
ARRAY_uint(, sources);
ARRAY_uint(, targets);
ARRAY_uint(, target_order);
ARRAY_uint(, next_target_order);
// An entry for each link, and from `capacity` on for each request.
ARRAY_uint(, entry_fates);
ARRAY_uint(, link_sums);
readonly buffer old_values { uint old_words[]; };
writeonly buffer next_values { uint next_words[]; };
#if ADDS_
readonly buffer requests { uint requests_made, most_requests; };
ARRAY_uint(, asked_sources);
ARRAY_uint(, asked_targets);
ARRAY_uint(, lots);
ARRAY_uint(, request_order);
ARRAY_uint(, next_request_order);
readonly buffer asked_values { uint asked_words[]; };
#endif

uint m, n, capacity;
bool by_target;

uint unsorted_entry(uint item) { return item < m ? item : capacity + item - m; }

uint entry_of(uint item) {
#if ADDS_
  if (item >= m) return capacity + LOAD(uint, request_order, item - m);
#endif
  return by_target ? LOAD(uint, target_order, item) : item;
}

uvec2 ends_of(uint entry) {
#if ADDS_
  if (entry >= capacity) {
    return uvec2(LOAD(uint, asked_sources, entry - capacity), LOAD(uint, asked_targets, entry - capacity));
  }
#endif
  return uvec2(LOAD(uint, sources, entry), LOAD(uint, targets, entry));
}

uvec2 key_of(uint entry) {
  uvec2 ends = ends_of(entry);
  return by_target ? ends.yx : ends;
}

uint kept_before(uint item) { return LOAD(uint, link_sums, item); }
bool is_kept(uint item) { return kept_before(item + 1u) > kept_before(item); }

#if defined(BURY)
void work_on(uint item) {
  uint entry = unsorted_entry(item);
  uvec2 ends = ends_of(entry);
  if (SOURCE_ROW_(ends.x) == NO_ID || TARGET_ROW_(ends.y) == NO_ID) STORE(entry_fates, entry, GONE_);
}
#elif defined(SORT)
uint request_at(uint place) { return OPAQUE(arguments.run) == 1u ? place : LOAD(uint, request_order, place); }

// Equal lots come from one invocation, whose latest request has the greatest number.
bool request_before(uint a, uint b, uvec2 key_b) {
  uvec2 key_a = key_of(capacity + a);
  if (key_a != key_b) return pair_before_(key_a, key_b);
  return pair_before_(uvec2(LOAD(uint, lots, b), b), uvec2(LOAD(uint, lots, a), a));
}

// Each SORT_WAYS_ sorted runs become one: a request's place is the sum of its ranks in them.
void work_on(uint place) {
  uint run = OPAQUE(arguments.run), request = request_at(place);
  uint start = place / run / SORT_WAYS_ * SORT_WAYS_ * run, new_place = start;
  uvec2 key = key_of(capacity + request);
  for (uint way = 0u; way < SORT_WAYS_ && start < n; ++way, start += run) {
    uint low = start, high = min(start + run, n);
    if (place >= low && place < high) low = high = place;
    while (low < high) {
      uint middle = (low + high) / 2u;
      if (request_before(request_at(middle), request, key)) low = middle + 1u;
      else high = middle;
    }
    new_place += low - start;
  }
  STORE(next_request_order, new_place, request);
}
#elif defined(FLAG)
void work_on(uint item) {
  uint entry = entry_of(item);
  bool repeated = item > m && ends_of(entry_of(item - 1u)) == ends_of(entry);
  STORE(link_sums, item, uint(!repeated && LOAD(uint, entry_fates, entry) != GONE_));
}
#elif defined(JUDGE)
void work_on(uint place) {
  uint survivors = kept_before(m), wanted = kept_before(m + n) - survivors, room = capacity - survivors;
  if (wanted <= room || !is_kept(m + place)) return;
  uint rank = shuffled_(kept_before(m + place) - survivors, wanted, SHUFFLE_ROUNDS_);
  if (rank >= room) STORE(entry_fates, entry_of(m + place), GONE_);
  if (rank == 0u) links_refused += min(wanted - room, ~links_refused);
}
#elif defined(PLACE)
void work_on(uint item) {
  uint entry = entry_of(item), low = item < m ? m : 0u, high = item < m ? m + n : m;
  if (!is_kept(item)) {
    if (!by_target) STORE(entry_fates, entry, GONE_);
    return;
  }
  uvec2 key = key_of(entry);
  while (low < high) {
    uint middle = (low + high) / 2u;
    if (pair_before_(key_of(entry_of(middle)), key)) low = middle + 1u;
    else high = middle;
  }
  uint place = kept_before(item) + kept_before(low) - kept_before(m);
  if (by_target) STORE(next_target_order, place, LOAD(uint, entry_fates, entry));
  else STORE(entry_fates, entry, place);
}
#elif defined(MOVE)
void work_on(uint item) {
  uint index = LOAD(uint, entry_fates, unsorted_entry(item)), stride = OPAQUE(arguments.stride);
  for (uint i = 0u; index != GONE_ && i < stride; ++i) {
    if (item < m) next_words[index * stride + i] = old_words[item * stride + i];
#if ADDS_
    else next_words[index * stride + i] = asked_words[(item - m) * stride + i];
#endif
  }
}
#endif

void main() {
  uint invocations = OPAQUE(arguments.invocations);
  if (invocation_index() >= invocations) return;
  capacity = OPAQUE(arguments.capacity);
  by_target = OPAQUE(arguments.by_target) == 1u;
  m = links_alive;
#if ADDS_
  n = min(requests_made, most_requests);
#else
  n = 0u;
#endif
#if defined(COUNT)
  links_alive = kept_before(m + n);
#else
#if defined(SORT) || defined(JUDGE)
  uint items = n;
#else
  uint items = m + n;
#endif
  for (uint item = invocation_index(); item < items; item += invocations) work_on(item);
#endif
}
