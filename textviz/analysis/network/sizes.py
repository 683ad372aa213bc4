"""How large a network is. It imports nothing heavy, so that --help can show these."""

from textviz.models.settings import WINDOW

N_WORDS, N_PAIRS = 20, 100  # the paper's
DEFAULTS = {"window": WINDOW, "n_words": N_WORDS, "n_pairs": N_PAIRS}
LIMITS = {"window": (1, 10), "n_words": (5, 50), "n_pairs": (10, 300)}  # of the page and the command line
