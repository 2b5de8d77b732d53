"""Start vowelgui from a checkout: `python main.py [ARGUMENTS]`."""

import sys

from launch import launch, libraries_installed

if __name__ == "__main__":
    if not libraries_installed():
        sys.exit(launch(sys.argv[1:]))
    from vowelgui.cli import main

    sys.exit(main())
