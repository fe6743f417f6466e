"""Bots against bots: the real rules and the API's views and moves, with no server and no database."""
