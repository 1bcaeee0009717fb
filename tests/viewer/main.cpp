#include <gtest/gtest.h>

#include <QApplication>

#include "client/viewer/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  throng::viewer::theme::Apply();
  return RUN_ALL_TESTS();
}
