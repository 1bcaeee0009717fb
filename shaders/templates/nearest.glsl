// The loop of lib/nearest.glsl over one kind.

struct $KindNearby {
  $members
  Point $offset;  // from the searching agent, the short way round
  float $distance;
};

bool take_nearby_(inout Shortlist list, out $KindNearby other) {
  uint row;
  bool somebody = take_row_(list, row);
  $Agent agent = load_sorted$of(row);
  $copies
  other.$offset = short_way(agent.position - seeker.position);
  other.$distance = length(other.$offset);
  return somebody;
}

#define for_each_nearest_$agent(other_, limit_) \
  for (Shortlist list_ = find_nearest(limit_); list_.left > 0u;) \
    for ($KindNearby other_; list_.left > 0u;) \
      if (take_nearby_(list_, other_))

#if $plain
#define for_each_nearest(other_, limit_) for_each_nearest_$agent(other_, limit_)
#endif
