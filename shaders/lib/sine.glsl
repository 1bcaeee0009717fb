// sin(TAU * turns), for use in a loop.

#ifdef SLOW_SINES_
// sin(pi (n + r)) = (-1)^n sin(pi r), for a whole number n and |r| <= 1/2. The polynomial is a
// least-squares fit, good to 2e-7. It is summed in parallel parts, as by Gerald Estrin (1960).
float sin_turns(float turns) {
  float n = roundEven(2.0 * turns), r = 2.0 * turns - n, s = r * r;
  r = uintBitsToFloat(floatBitsToUint(r) ^ uint(int(n)) << 31);
  return r * (3.1415927 - 5.167711 * s) +
         r * (s * s) * (2.5500865 - 0.59834266 * s + 0.077753566 * (s * s));
}
#else
float sin_turns(float turns) { return sin(TAU * turns); }
#endif
