"""A Whitted ray tracer to learn from.

Names load on first use, so importing this costs no time: not Numba, matplotlib or ipywidgets.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
