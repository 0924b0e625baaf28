"""The real bridge with its randomness seeded, so that two of them roll the same dice and ids."""

import random
import secrets

from turnline.cli import main
from turnline.web import limits

dice, ids = random.Random(1), random.Random(2)
secrets.randbelow = dice.randrange
secrets.token_hex = lambda size: ids.randbytes(size).hex()
# Rates go by the clock, so on a quick machine one twin could be refused and the other not.
limits.GM_RATE = limits.PLAYER_RATE = 10**6
main()
