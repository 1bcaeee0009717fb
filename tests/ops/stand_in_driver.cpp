// A library for the doctor's tests to load. The doctor calls nothing in a driver.
extern "C" int StandIn() { return 0; }
