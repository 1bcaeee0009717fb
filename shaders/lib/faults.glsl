// How a kernel reports that its results are wrong; see server/core/kernel_fault.cpp. A cut loop's
// code is the number of the pass's function.

buffer fault__report { uint fault_code_; };

const uint TOO_MANY_SHAPES_ = ~0u;
const uint TANGLED_MAZE_ = ~1u;
const uint IDS_SPENT_ = ~2u;
const uint UNFINISHED_MARCH_ = ~3u;
const uint TOO_MANY_LINKS_ = ~4u;

void report_fault_(uint code) { atomicCompSwap(fault_code_, 0u, code); }

#ifdef LOOP_GUARD_
bool a_loop_was_cut_() { return fault_code_ != 0u; }
#else
bool a_loop_was_cut_() { return false; }
#endif

// Once an invocation has used up its iterations, lavapipe silently leaves every loop after one lap.
// The bound is opaque, so that the compiler must keep this loop.
bool loops_still_run_() {
  int laps = 0;
  while (laps < OPAQUE(2)) ++laps;
  return laps == 2;
}
