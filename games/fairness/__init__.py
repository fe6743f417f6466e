"""What keeps the server from choosing a loser: heartbeats, outages, handovers, and when a deadline may be applied."""
