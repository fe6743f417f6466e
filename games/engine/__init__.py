"""The one write path: every change to a game is a command that is loaded, decided, stored and announced here."""
