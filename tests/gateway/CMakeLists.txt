throng_pytest_suites()
