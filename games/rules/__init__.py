"""The rules of Vatra in plain Python. Time and chance come in as arguments."""
