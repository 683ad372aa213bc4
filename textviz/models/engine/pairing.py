"""The loops that find word pairs: tokens sorted by word, and then each word's partners, counted in place."""

import numpy as np

from textviz.jit import Array, compiled

_TOTAL, _LEAST, _GROUP, _CELLS = range(
    4
)  # the columns of `notes`, which has a row for each partner of a word


@compiled
def sort_by_word(
    tokens: Array, offsets: Array, docs: Array, pairable: Array, ends: Array, uses: Array
) -> None:
    """Writes the place and document of each pairable token of `docs` at its word's end, which moves on."""
    for doc in docs:
        for place in range(offsets[doc], offsets[doc + 1]):
            word = tokens[place]
            if pairable[word]:
                uses[ends[word], 0], uses[ends[word], 1] = place, doc
                ends[word] += 1


@compiled
def _neighbours(
    word: int, uses: Array, tokens: Array, offsets: Array, pairable: Array, groups: Array, window: int,
    met: Array,
) -> int:  # fmt: skip
    """Fills `met` with the later words that stand near `uses`, each with its group, and counts them."""
    n = 0
    for use in range(len(uses)):
        place, doc = uses[use, 0], uses[use, 1]
        for near in range(max(place - window, offsets[doc]), min(place + window + 1, offsets[doc + 1])):
            other = tokens[np.uint64(near)]
            met[n, 0], met[n, 1] = other, groups[doc]
            n += (other > word) & pairable[np.uint32(other)]
    return n


@compiled
def count(
    first: int, starts: Array, ends: Array, uses: Array, tokens: Array, offsets: Array, pairable: Array,
    groups: Array, least: Array, window: int, met: Array, notes: Array, partners: Array, pairs: Array,
    cells: Array, lengths: Array,
) -> tuple[int, int, int]:  # fmt: skip
    """For the words from `first` on, whose `uses` lie from `starts` to `ends` in the order of their groups.

    Fills `pairs` with (word, later word, end of its cells) and `cells` with (group, count), adds to each
    group's `lengths`, and returns the numbers of pairs, of cells, and of pairs with the rare ones.
    `met`, `notes` (all zero) and `partners` are room to work in.
    """
    n_pairs = n_cells = n_kinds = 0
    for i in range(len(starts)):
        n_met = _neighbours(
            first + i, uses[starts[i] : ends[i]], tokens, offsets, pairable, groups, window, met
        )
        n_partners = 0
        for j in range(n_met):
            other, group = np.uint32(met[j, 0]), np.uint32(met[j, 1])
            if notes[other, _TOTAL] == 0:
                partners[n_partners] = other
                n_partners += 1
                notes[other, _LEAST], notes[other, _GROUP], notes[other, _CELLS] = least[group], group, 1
            elif notes[other, _GROUP] != group:
                notes[other, _LEAST], notes[other, _GROUP] = min(notes[other, _LEAST], least[group]), group
                notes[other, _CELLS] += 1
            notes[other, _TOTAL] += 1
            lengths[group] += 1
        n_kinds += n_partners
        for other in partners[:n_partners]:  # from here on, _CELLS is the last cell filled, or -2 for none
            size, kept = notes[other, _CELLS], notes[other, _TOTAL] >= notes[other, _LEAST]
            notes[other, _TOTAL], notes[other, _GROUP] = 0, -1
            notes[other, _CELLS] = n_cells - 1 if kept else -2
            n_cells += size * kept
            pairs[n_pairs, 0], pairs[n_pairs, 1], pairs[n_pairs, 2] = first + i, other, n_cells
            n_pairs += kept
        for j in range(n_met):
            other, group = np.uint32(met[j, 0]), np.uint32(met[j, 1])
            if notes[other, _CELLS] > -2:
                if notes[other, _GROUP] != group:
                    notes[other, _CELLS] += 1
                    notes[other, _GROUP] = cells[notes[other, _CELLS], 0] = group
                cells[notes[other, _CELLS], 1] += 1
    return n_pairs, n_cells, n_kinds
