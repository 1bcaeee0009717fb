// For kernels whose loops depend on the state. Their ARGUMENTS include `uint two`.

buffer fault { uint loops_were_cut; };

// Once an invocation has used up its iterations, old lavapipe silently leaves every loop after one
// pass. The bound is an argument, so that the compiler must keep this loop.
bool loops_still_run() {
  uint laps = 0u;
  while (laps < arguments.two) ++laps;
  return laps == 2u;
}
