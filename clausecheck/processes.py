"""Run one of our modules in a process of its own.

It is a plain subprocess: `multiprocessing` would run the caller's script again, and the workers of
a pool may not use it.
"""

import os
import subprocess
import sys


def start_module(name: str, *arguments: str) -> subprocess.Popen[bytes]:
    """With pipes to and from it, and this process's import path."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
