"""A server for testing clients: games made to order, scripted deals, and deadlines applied on request."""
