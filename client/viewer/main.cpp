#include "client/viewer/application.h"

int main(int argc, char** argv) { return throng::viewer::RunApplication(argc, argv); }
