"""`python -m baobab_owl` is the `baobab-owl` command."""

import sys

from baobab_owl.cli import main

if __name__ == "__main__":
    sys.exit(main())
