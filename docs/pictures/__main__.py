"""Makes the manual's pictures again: all of them, or only the groups that you name.

    python -m docs.pictures [GROUP ...]

Screenshots need Chromium, and the group `checklist` also needs g++.
"""

import sys
from functools import partial

from docs.pictures import figures, gallery, mistakes, reports, screens

GROUPS = {
    "figures": figures.draw,
    "gallery": gallery.draw,
    "series": gallery.draw_series,
    "mistakes": mistakes.draw,
    "reports": reports.draw,
    **{each.__name__: partial(screens.play, each) for each in screens.SCENARIOS},
}


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"unknown group {unknown.pop()}; the groups are {', '.join(GROUPS)}")
    for name in names or GROUPS:
        print(name, flush=True)
        GROUPS[name]()


main(sys.argv[1:])
