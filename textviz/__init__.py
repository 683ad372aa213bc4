"""Explore the topics of Chinese and English documents.

The public names are listed in __init__.pyi and imported on first use, so that start-up is quick.
"""

import lazy_loader

__version__ = "0.4.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
