"""A web process: the ASGI application, and the thread pools on which Django runs behind it. It knows no game."""
