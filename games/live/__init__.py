"""Publishing a game's news, and following it. A waiting follower holds no thread and no database connection."""
