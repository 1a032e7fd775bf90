"""The book's pages as plain notebooks, for `make lab`, Binder and the site's downloads.

Nothing here imports Sphinx, which Binder does not have.
"""


class PageError(Exception):
    """A page cannot be made into a notebook, or its Python fails."""
