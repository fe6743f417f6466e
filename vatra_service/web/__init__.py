"""The browser pages. Each is an empty shell that a script fills from the public API."""
