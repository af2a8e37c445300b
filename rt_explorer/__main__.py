"""`python -m rt_explorer` is `rt-explorer`."""

from rt_explorer.cli.app import main

main()
