"""The asynchronous front of a web process. Django runs behind it, synchronously, one thread hop away."""
