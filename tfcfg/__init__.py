"""Configure TensorFlow's source build deterministically, and catch mistakes early.

The names in __init__.pyi are the whole API, and the modules behind them may move. Each loads on
first use, so that a command pays only for what it runs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
