"""Khronos's sample models against the pictures of established renderers."""

import os
import sys
import unittest
from pathlib import Path

from support import REPOSITORY, devices

sys.path.append(str(REPOSITORY / "bench"))

from fidelity import scenarios

# docs/fidelity.md tells why.
LOOSER = {("ToyCar", "raster"): 15}


@unittest.skipUnless("TWINLIGHT_DATA" in os.environ, "the scenarios need TWINLIGHT_DATA")
class Fidelity(unittest.TestCase):
    def test_every_scenario_is_near_a_golden(self):
        for scenario in scenarios(Path(os.environ["TWINLIGHT_DATA"])):
            for mode in "path", "raster":
                with self.subTest(scenario.name, mode=mode):
                    steps, _ = scenario.nearest("twinlight", devices()[-1], mode)
                    self.assertLess(steps, LOOSER.get((scenario.name, mode), 10))
