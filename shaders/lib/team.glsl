// Loops that the invocations of a `team` pass share:
//
//   for_each_shared(x, 0, heat_size().x) store_heat(ivec2(x, row), 0.0);
//
// A number always falls to the same member, wherever a loop starts, so one loop may read what an
// earlier one wrote. In any other pass the team has one member.

int team_member_ = 0, team_size_ = 1;

// This member's first number from `first` on. A team's size is a power of two.
int first_turn_(int first) { return first + (team_member_ - first & team_size_ - 1); }

#define for_each_shared(i, first, end) for (int i = first_turn_(first); i < (end); i += team_size_)
