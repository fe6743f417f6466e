"""What makes time pass in games: looking at those that are due, and the heartbeats that say when that is safe."""
