"""Bots: what they do (`strategy`), when (`pace`), and how that reaches the rules (`turns`)."""
