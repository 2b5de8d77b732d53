import sys

from vowelgui.cli import main

sys.exit(main())
