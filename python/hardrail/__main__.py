"""The `hardrail` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler could not interrupt the native code.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With -I, a hook cannot pick up a `hardrail` folder from the repository that it runs in.
    return run_command([sys.executable, "-I", "-m", "hardrail"], sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
