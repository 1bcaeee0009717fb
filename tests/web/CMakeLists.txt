throng_browser_suites()
