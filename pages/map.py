"""Map: words and documents in LSI space, its dimensions, and the groups within it."""

from pages.parts import show
from pages.views.map import clusters, dimensions, explore, synonyms
from pages.views.map.space import view_and_space

VIEWS = {
    "explore": explore.draw,
    "dimensions": dimensions.draw_ends,
    "matrices": dimensions.draw_matrices,
    "clusters": clusters.draw,
    "synonyms": synonyms.draw,
}

view, space = view_and_space("map.view", VIEWS)
with show.problems():
    VIEWS[view](space)
show.how(f"map.how_{view}")
