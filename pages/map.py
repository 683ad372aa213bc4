"""Map: words and documents in LSI space, its dimensions, and the groups within it."""

from pages.parts import show
from pages.views.map import clusters, dimensions, explore, matrices, synonyms
from pages.views.map.space import view_and_space

VIEWS = {
    "explore": explore,
    "dimensions": dimensions,
    "matrices": matrices,
    "clusters": clusters,
    "synonyms": synonyms,
}

view, space = view_and_space("map.view", VIEWS)
with show.problems():
    VIEWS[view].draw(space)
show.how(f"map.how_{view}")
