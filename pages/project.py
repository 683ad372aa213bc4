"""Keep the work, and hand it over."""

from pages.parts import controls, show
from pages.views.project import handover, pins, recent

VIEWS = {"handover": handover.draw, "pins": pins.draw, "recent": recent.draw, "python": handover.python}

VIEWS[controls.view("project.view", VIEWS)]()
show.how("project.how")
