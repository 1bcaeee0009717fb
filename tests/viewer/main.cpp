#include <gtest/gtest.h>

#include <QApplication>
#include <QTemporaryDir>

#include "client/viewer/look/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // The user's settings, cache and server stay out of it.
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
    qputenv(variable, home.path().toUtf8());
  for (const char* variable :
       {"THRONG_SERVER", "THRONG_TOKEN", "THRONG_CA", "THRONG_ALLOW_UNENCRYPTED_TOKEN"})
    qunsetenv(variable);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("throng");
  throng::viewer::theme::Apply();
  return RUN_ALL_TESTS();
}
