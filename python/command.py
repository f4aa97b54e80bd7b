#!python
"""Hands over to the restrap command inside the package, without the wait for NumPy."""

import os
import signal
import sys
from importlib.util import find_spec

spec = find_spec("restrap")
if spec is None or spec.origin is None:
    sys.exit("restrap: The Python package that holds this command is not installed.")
# Python ignores SIGPIPE, which the command would inherit.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(spec.origin), "native", "restrap"), sys.argv)
