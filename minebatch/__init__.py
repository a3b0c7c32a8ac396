"""A fast batch simulator, exact solver and no-guess generator for Minesweeper.

The names in `__init__.pyi` are the whole public interface. The modules behind them may change in any release.
"""

import lazy_loader as _lazy_loader

from minebatch.kernel.compiler.imported import watch as _watch

__version__ = "1.3.0"

_watch()  # The compile cache must know what code each module really ran.

# A name is loaded when it is first used, so that `--help` waits for neither numba nor pandas.
__getattr__, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "compile"]  # `import *` would put it in the place of Python's own.
