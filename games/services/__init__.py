"""Work that spans more than one game or row: the lobby, terms, moderation, and what accounts do to games."""
