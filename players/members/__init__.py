"""Importing a club's member list: `files` gives cells, `layout` finds the names among them, `candidates` reads each
row, `matching` says who is new, and `enrolling` stores them."""
