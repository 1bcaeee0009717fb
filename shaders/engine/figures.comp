#version 450
// Turns totals into the floats that rules read as `stats`. With S and Q the exact sums of n values
// and of their squares:
//   mean = S / n,  variance = (n Q - S^2) / n^2
// Sums and means are rounded just once, so that the mean of equal values is that value on any device.

#include "prelude.glsl"
#include "engine/totals.glsl"

layout(local_size_x = 32) in;

writeonly buffer stats { uint stat_bits[]; };

// As in model.proto.
const uint REDUCE_MEAN_ = 1u, REDUCE_SUM_ = 2u, REDUCE_LENGTH_OF_MEAN_ = 3u, REDUCE_MAX_ = 4u;
const uint REDUCE_MIN_ = 5u, REDUCE_VARIANCE_ = 6u, REDUCE_HISTOGRAM_ = 7u;
const uint DATA_TYPE_FLOAT_ = 1u, DATA_TYPE_UINT_ = 5u, DATA_TYPE_INT_ = 6u;

struct Figure_ { uint reduce, type, total, counter, bins, first_key; };
#include "figures.glsl"

const uint NOT_A_NUMBER_ = 0x7fc00000u, INFINITY_ = 0x7f800000u;

// An integer in two's complement, lowest word first. The loops are opaque, so that none is unrolled.
#ifdef VARIANCES_
const uint WORDS_ = 24u;
#else
const uint WORDS_ = 12u;
#endif
#define Wide_ uint[WORDS_]

Wide_ widened(uvec4 bin) {
  Wide_ wide;
  for (uint i = 0u; i < OPAQUE(WORDS_); ++i) wide[i] = i < 4u ? bin[i & 3u] : uint(int(bin.w) >> 31);
  return wide;
}

bool is_negative(Wide_ a) { return int(a[WORDS_ - 1u]) < 0; }

Wide_ negated(Wide_ a) {
  uint carry = 1u;
  for (uint i = 0u; i < OPAQUE(WORDS_); ++i) {
    a[i] = ~a[i] + carry;
    carry &= uint(a[i] == 0u);
  }
  return a;
}

// sum += a factor 2^(32 words)
void add_product(inout Wide_ sum, Wide_ a, uint factor, uint words) {
  uint carry = 0u;
  for (uint i = words; i < OPAQUE(WORDS_); ++i) {
    uint high, low, first, second;
    umulExtended(a[i - words], factor, high, low);
    sum[i] = uaddCarry(uaddCarry(sum[i], low, first), carry, second);
    carry = high + first + second;
  }
}

Wide_ sum_of(uint total) {
  Wide_ sum = widened(uvec4(0));
  for (uint bin = 0u; bin < OPAQUE(BINS_); ++bin) add_product(sum, widened(device_totals[total].bins[bin]), 1u, 2u * bin);
  return sum;
}

// a 2^exponent / divisor / rough_divisor, by long division for the first of those.
float quotient(Wide_ a, int exponent, uint divisor, float rough_divisor) {
  float sign = is_negative(a) ? -1.0 : 1.0;
  if (is_negative(a)) a = negated(a);
  int bit = -1;
  for (uint i = 0u; i < OPAQUE(WORDS_); ++i) bit = a[i] == 0u ? bit : 32 * int(i) + findMSB(a[i]);
  if (bit < 0) return 0.0;
  uint digits = 0u;
  for (uint rest = 0u; digits < 1u << 24; --bit) {
    rest = 2u * rest + (bit < 0 ? 0u : a[max(bit, 0) >> 5] >> (bit & 31) & 1u);
    digits = 2u * digits + uint(rest >= divisor);
    if (rest >= divisor) rest -= divisor;
  }
  float rounded = float((digits + 1u) >> 1);
  uint bits = bits_of(rough_divisor == 1.0 ? rounded : rounded / rough_divisor);
  int biased = clamp(int(bits >> 23) + bit + 2 + exponent, 0, 255);
  return sign * uintBitsToFloat(biased == 255 ? INFINITY_ : biased == 0 ? 0u : uint(biased) << 23 | (bits & 0x7fffffu));
}

#ifdef VARIANCES_
// The three totals after the first are those of add_with_square_() in reduce.comp.
float variance_of(uint total, uint count) {
  Wide_ squares = widened(uvec4(0)), spread = squares, sum = sum_of(total), minus_sum = negated(sum);
  for (uint i = 0u; i < OPAQUE(3u); ++i) add_product(squares, sum_of(total + 1u + i), 1u << uvec3(23, 13, 1)[i], 0u);
  add_product(spread, squares, count, 5u);
  for (uint i = 0u; i < OPAQUE(WORDS_); ++i) add_product(spread, minus_sum, sum[i], i);
  return is_negative(spread) ? 0.0 : quotient(spread, -366, count, float(count));
}
#endif

uint extreme_of(Figure_ figure) {
  uint greatest = device_totals[figure.total].greatest, key = figure.reduce == REDUCE_MIN_ ? ~greatest : greatest;
  if (figure.type == DATA_TYPE_UINT_) return bits_of(float(key));
  if (figure.type == DATA_TYPE_INT_) return bits_of(float(int(key ^ 1u << 31)));
  return greatest == ~0u ? NOT_A_NUMBER_ : key ^ (key >> 31 == 1u ? 1u << 31 : ~0u);
}

// As bits, since a compiler may assume that no float is NaN.
uint value_of(Figure_ figure) {
  uint count = figure.reduce == REDUCE_SUM_ ? 1u : device_totals[figure.counter].count;
  if (count == 0u) return NOT_A_NUMBER_;
  if (figure.reduce == REDUCE_MAX_ || figure.reduce == REDUCE_MIN_) return extreme_of(figure);
  uint totals = figure.reduce == REDUCE_VARIANCE_ ? 4u : figure.reduce == REDUCE_LENGTH_OF_MEAN_ ? 3u : 1u;
  for (uint i = 0u; i < totals; ++i) {
    if (device_totals[figure.total + i].greatest == ~0u) return NOT_A_NUMBER_;
  }
#ifdef VARIANCES_
  if (figure.reduce == REDUCE_VARIANCE_) return bits_of(variance_of(figure.total, count));
#endif
  vec3 mean = vec3(0);
  for (uint i = 0u; i < totals; ++i) mean[i] = quotient(sum_of(figure.total + i), -183, count, 1.0);
  return bits_of(totals == 1u ? mean.x : length(mean));
}

uint tally_of(Figure_ figure, uint tally) {
  return device_totals[figure.total + tally / (4u * BINS_)].bins[tally / 4u % BINS_][tally % 4u];
}

void main() {
  if (invocation_index() >= uint(FIGURES_.length())) return;
  Figure_ figure = FIGURES_[invocation_index()];
  if (figure.reduce != REDUCE_HISTOGRAM_) {
    stat_bits[figure.first_key] = value_of(figure);
    return;
  }
  uint keys = figure.bins + 2u;
  bool finite = tally_of(figure, keys) == 0u;
  for (uint i = 0u; i < keys; ++i) {
    stat_bits[figure.first_key + i] = finite ? bits_of(float(tally_of(figure, i))) : NOT_A_NUMBER_;
  }
}
