// Wraps the main() of every kernel that calls the model's code, so that no cut loop goes unnoticed.

// LOOP_GUARD_ is the code to report, and is defined only on a device that cuts loops.
#ifdef LOOP_GUARD_
void unguarded_main_();

void main() {
  unguarded_main_();
  if (!loops_still_run_()) report_fault_(LOOP_GUARD_);
}

#define main unguarded_main_
#endif
