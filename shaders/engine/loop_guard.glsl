// Wraps the main() of every kernel that calls the model's code, so that no cut loop goes unnoticed.

#ifdef LAVAPIPE
void unguarded_main_();

void main() {
  unguarded_main_();
  if (!loops_still_run_()) report_fault_(FUNCTION_NUMBER_);
}

#define main unguarded_main_
#endif
