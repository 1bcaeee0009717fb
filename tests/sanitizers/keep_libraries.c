// Preloaded, so that the driver is still there to be named when leaks are reported.
int dlclose(void* library) {
  (void)library;
  return 0;
}
