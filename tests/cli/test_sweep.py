"""twinlight bench --sweep"""

import csv
from xml.etree import ElementTree

from support import ProgramTest, card, gltf


class SweepTest(ProgramTest):
    def test_it_writes_a_table_and_a_plot(self):
        self.write("a<b&c.gltf", gltf(card()))
        printed = self.run_program("bench 'a<b&c.gltf' --sweep --spp 1 --repeat 1 --size 4x30").stdout
        with (self.folder / "sweep.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if row["device"] == "cpu"]
        sizes = [(row["width"], row["height"]) for row in rows if row["sweep"] == "size"]
        self.assertEqual(sizes[:2], [("12", "90"), ("24", "180")])
        self.assertIn("24x180", printed)
        runs = [row for row in rows if row["sweep"] == "threads"]
        self.assertEqual(runs[0]["threads"], "1")
        for run in runs:
            efficiency = float(runs[0]["frame_ms"]) / float(run["frame_ms"]) / int(run["threads"])
            self.assertAlmostEqual(float(run["efficiency"]), efficiency, delta=0.01)
        self.assertIn(
            "a<b&c.gltf", "".join(ElementTree.parse(self.folder / "sweep.svg").getroot().itertext())
        )

    def test_other_files_are_refused(self):
        self.assert_fails("bench card.gltf --sweep -o card.gltf", 2, ".csv or .svg")

    def test_auto_leaves_a_small_picture_to_the_cpu(self):
        self.assertIn("on cpu", self.run_program("render card.gltf --size 32x32 -o a.png").stderr)
