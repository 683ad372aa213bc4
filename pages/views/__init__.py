"""Each page's larger views, in a folder named for the page."""
