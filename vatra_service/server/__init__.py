"""A web process: the asynchronous front, and the lanes in which Django runs behind it. Knows no game."""
