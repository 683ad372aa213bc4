"""What the user chooses about a project's results."""

from textviz.models.settings import N_PAIRS, N_WORDS, WINDOW

DEFAULTS = {"window": WINDOW, "n_words": N_WORDS, "n_pairs": N_PAIRS}
LIMITS = {"window": (1, 10), "n_words": (5, 50), "n_pairs": (10, 300)}  # of the page and the command line
