// Preloaded, so that the driver is still there for suppressions to name when the process ends.
int dlclose(void* library) {
  (void)library;
  return 0;
}
