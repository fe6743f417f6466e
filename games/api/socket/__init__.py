"""The WebSocket: a second door to the same moves and updates, with no rules of its own."""
