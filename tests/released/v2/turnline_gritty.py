# Never edit this file. It is the plug-in example as release 2.0.0 printed it in docs/rules/rounds.md.
# ruff: noqa
# fmt: off
from turnline import RoundRules


class Gritty(RoundRules):
    definition = """
    id = "gritty"
    family = "rounds"
    title = "Gritty"
    stats.speed = { label = "Speed", adds = 1 }"""

    def bonus(self, scene, id):
        return super().bonus(scene, id) - 3 * (scene[id].counters.get("health", 5) < 5)
