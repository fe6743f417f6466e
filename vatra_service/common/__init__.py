"""Small helpers that know neither the game nor HTTP."""
