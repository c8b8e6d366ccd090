"""The examples of docs/datasets.md run as they are written. Those for Ray are in test_ray.py."""

import os
import re
import subprocess

from batch_support import BatchTest
from support import REPOSITORY

# Of an option that is given twice, the last counts.
WITH_SMALL_PICTURES = 'twinlight() { command twinlight "$@" --size 16x16 --views 2 --spp 1; }\n'


def examples():
    page = (REPOSITORY / "docs/datasets.md").read_text()
    return re.findall(r"^```\w+\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def example_with(words):
    (example,) = (text for text in examples() if words in text)
    return example


class ManualTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.add_models("models/a.gltf", "models/b.gltf", "models/c.gltf")

    def run_script(self, script, **variables):
        result = subprocess.run(
            ["bash", "-euc", WITH_SMALL_PICTURES + script],
            cwd=self.folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_no_example_is_without_a_test(self):
        tested = ("@metadata.csv", "#SBATCH", "ray start", "import twinlight.ray")
        self.assertEqual(examples(), [example_with(words) for words in tested])

    def test_the_first_commands(self):
        (self.folder / "metadata.csv").write_text("sha256,local_path\n0a1b,models/a.gltf\n")
        self.run_script(example_with("@metadata.csv"))
        for made in ("renders/0a1b/mesh.ply", "renders_cond/0a1b/001.png", "out/c/001_depth.npy"):
            self.assertTrue((self.folder / made).exists(), made)
        self.assertIn("c/001.png", (self.folder / "out/index.html").read_text())

    def test_the_tasks_of_a_slurm_array_make_the_whole(self):
        (self.folder / "list.txt").write_text("models\n")
        for task, names in (("0", ["a"]), ("2", ["a", "c"]), ("63", ["a", "c"]), ("1", ["a", "b", "c"])):
            self.run_script(example_with("#SBATCH"), SLURM_ARRAY_TASK_ID=task)
            self.assertEqual(self.statuses(), [(name, "ok") for name in names])
        self.run_script("twinlight batch @list.txt -o whole")
        self.assert_same("out", "whole")
