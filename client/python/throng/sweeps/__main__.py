"""`python -m throng.sweeps` is throng-sweep, for a package that is not installed."""

import sys

from throng.sweeps.command import main

if __name__ == "__main__":
    sys.exit(main())
