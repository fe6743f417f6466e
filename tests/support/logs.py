import json
import logging

import pytest


@pytest.fixture
def written():
    """The lines that the server's own handler writes."""
    lines = []
    own = next(handler for handler in logging.root.handlers if handler.name == "stderr")
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(json.loads(own.format(record)))
    logging.root.addHandler(handler)
    yield lines
    logging.root.removeHandler(handler)
