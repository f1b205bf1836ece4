"""Install what is missing and open the window. Any arguments go to the signstudio command."""

import sys
from pathlib import Path

from environment import run, set_up

set_up("video")
run("-P", "-m", "signstudio.app", *sys.argv[1:], cwd=Path.cwd())
