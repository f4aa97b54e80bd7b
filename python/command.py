#!python
"""Hands over to the restrap command inside the package, without the wait for NumPy."""

import os
import signal
import sys
from importlib.util import find_spec

# Python ignores SIGPIPE, which the command would inherit.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
for folder in getattr(find_spec("restrap"), "submodule_search_locations", None) or ():
    command = os.path.join(folder, "native", "restrap")
    if os.path.exists(command):
        os.execv(command, sys.argv)
sys.exit("restrap: The Python package that holds this command is not installed.")
