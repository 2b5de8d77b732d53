"""Start vowelgui from a checkout: `python main.py [ARGUMENTS]`."""

import sys

from launch import libraries_installed, launch

if __name__ == "__main__":
    if not libraries_installed():
        sys.exit(launch(sys.argv[1:]))
    from vowelgui.cli import main

    sys.exit(main())
