from random import Random, SystemRandom

from games.engine import chance


def test_chance_comes_from_the_operating_system():
    assert type(chance.source()) is SystemRandom


def test_a_seed_lasts_only_as_long_as_its_block():
    seeded = Random(1)
    with chance.using(seeded):
        assert chance.source() is seeded

    assert type(chance.source()) is SystemRandom
