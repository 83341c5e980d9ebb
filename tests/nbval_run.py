"""Running nbval as an instructor would, in a process of its own."""

import os
import subprocess
import sys


def nbval(*arguments, **variables):
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-current-env", *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, encoding="utf-8", errors="replace"
    )
