"""Runs the examples of docs/python.md, in order and as they stand."""

import contextlib
import re
import shutil

from stage import HAS_TORCH_ON_GPU, PythonTest
from support import REPOSITORY


class ManualTest(PythonTest):
    def test_examples_run(self):
        shutil.copy(REPOSITORY / "assets/vase.glb", "model.glb")
        examples = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(), re.DOTALL)
        names = {}
        for example in examples:
            if HAS_TORCH_ON_GPU or "import torch" not in example:
                with contextlib.redirect_stdout(None):
                    exec(example, names)
        self.assertEqual(self.read("model.png").shape, (512, 512, 4))
        self.assertEqual(names["views"]["depth"].shape, (8, 96, 128))
        self.assertTrue(names["views"]["depth"].any(axis=(1, 2)).all())
        self.assertAlmostEqual(names["hits"]["distance"][0], 3 - 1.1, delta=0.01)
