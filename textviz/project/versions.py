"""The versions of textviz and of the libraries that shape its results."""

import platform
from functools import cache
from importlib.metadata import PackageNotFoundError, version

_PACKAGES = ("textviz", "numpy", "scipy", "numba", "scikit-learn", "gensim", "rjieba", "simplemma")


@cache
def versions() -> dict[str, str]:
    found = {}
    for name in _PACKAGES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:  # `streamlit run app.py` runs a checkout that was never installed
            found[name] = "(checkout)"
    return found | {"Python": platform.python_version()}
