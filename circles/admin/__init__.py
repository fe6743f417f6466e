"""The operator's pages about circles, and what circles add to the pages of games and players."""

from circles.admin import circles, other_pages

__all__ = ["circles", "other_pages"]
