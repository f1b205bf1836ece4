"""Install what is missing and open the window. Any arguments go to the signstudio command."""

import os
import shutil
import sys
from pathlib import Path

from environment import run, set_up

headless = sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
virtual_screen = headless and any(argument.startswith("--screenshot") for argument in sys.argv)
set_up("video,avatar", virtual_screen)
xvfb = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24")
under = xvfb if virtual_screen and shutil.which("xvfb-run") else ()
run("-P", "-m", "signstudio.app", *sys.argv[1:], cwd=Path.cwd(), under=under)
