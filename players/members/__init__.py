"""Importing a club's member list: `files` gives cells, `layout` says which column is what, `candidates` reads each
row, `matching` says who is new, and `enrolling` stores them."""
