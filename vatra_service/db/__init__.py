"""Database plumbing: connections, locks, and the hand-written SQL of moves and heartbeats."""
