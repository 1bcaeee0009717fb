// What a reduction leaves. See also server/passes/figure.cpp.
//
// Sums are exact. A float is m 2^(e - 150), with a 24-bit m and e from 1 to 254. With
// e + 33 = 64 b + s, it adds m 2^s to bin b of its total, a 128-bit integer in two's complement:
//   sum      = the sum over b of bins[b] 2^(64 b - 183)
//   greatest = ~0 if a float was not finite, or else for a max its value, as bits that sort like it
//   count    = the number of items
// There are at most 2^30 items, so no bin can overflow. For a min, the bits are inverted.
// A histogram uses the words of some totals' bins as tallies: below, each bin, above, and not finite.

const uint BINS_ = 5u;

struct Total_ {
  uvec4 bins[BINS_];
  uint greatest, count;
};
buffer totals { Total_ device_totals[]; };
