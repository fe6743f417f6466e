import gc


def keep_collections_short() -> None:
    """For a process that has finished importing. A collection stops all its threads, and with them a race."""
    gc.freeze()  # what has been imported lives for ever
    gc.set_threshold(3000, 2, 100)  # a full collection goes through every open stream, so it is made rare
