"""What makes time pass in games: the scheduler, the sweep, and the heartbeat that says when a deadline is safe."""
