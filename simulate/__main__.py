"""`python -m simulate` is the `tablesdsl` command, for where scripts are not on the path."""

import sys

from simulate._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
