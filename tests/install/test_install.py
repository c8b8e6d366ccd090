"""Installs twinlight in each way, outside its folder, and renders with what was installed.

`./run test-install` runs this. Three of the ways compile everything, and share ccache with the main build.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

REPOSITORY = Path(__file__).resolve().parents[2]
SCRIPT = "import twinlight; twinlight.render('model.glb', mode='raster', size=(320, 240)).save('python.png')"
COMMAND = ["render", "model.glb", "--mode=raster", "--size=320x240", "-o"]
# What manylinux lets a wheel take from the system.
RUNTIME = (
    "ld-linux",
    "libc.",
    "libm.",
    "libdl.",
    "libpthread.",
    "librt.",
    "libgcc_s.",
    "libstdc++.",
    "libz.",
)


class InstallTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.bin = self.folder / "env/bin"
        shutil.copy(REPOSITORY / "assets/vase.glb", self.folder / "model.glb")
        launchers = {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("CXX", "CUDA")}
        self.variables = {
            **os.environ,
            **launchers,
            "TMPDIR": str(self.folder),
            "CCACHE_BASEDIR": str(self.folder),
        }

    def call(self, *command, succeeds=True, **variables):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode == 0, succeeds, result.stdout[-6000:])
        return result.stdout

    def pip_install(self, source, **keywords):
        self.call(sys.executable, "-m", "venv", "env")
        return self.call(self.bin / "pip", "install", source, **keywords)

    def picture(self, name):
        with Image.open(self.folder / name) as image:
            return np.array(image)

    def assert_shows_the_model(self, name):
        self.assertTrue(0.05 < (self.picture(name)[..., 3] == 255).mean() < 0.7)

    def assert_both_render(self):
        self.call(self.bin / "twinlight", *COMMAND, "command.png")
        self.call(self.bin / "python", "-c", SCRIPT)
        self.assert_shows_the_model("command.png")
        np.testing.assert_array_equal(self.picture("python.png"), self.picture("command.png"))

    def git_url(self):
        """Of the files as they stand, committed or not."""
        git = ["git", f"--git-dir={self.folder}/source.git", f"--work-tree={REPOSITORY}"]
        self.call("git", "init", "--quiet", "--bare", "source.git")
        self.call(*git, "add", "--all")
        self.call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--quiet", "--message=All")
        return f"git+{self.folder.as_uri()}/source.git"

    def test_the_wheel_needs_nothing_else(self):
        built = self.call(
            REPOSITORY / "run", "wheel", PYTHON=sys._base_executable, CCACHE_BASEDIR=str(REPOSITORY)
        )
        wheel = Path(built.splitlines()[-1])
        self.assertLess(wheel.stat().st_size, 40e6)
        self.assertTrue(any("licenses/libassimp" in name for name in zipfile.ZipFile(wheel).namelist()))
        self.pip_install(wheel)
        self.assert_both_render()
        self.assertEqual(
            json.loads(self.call(self.bin / "twinlight", "devices", "--json"))["devices"][0]["device"], "cpu"
        )
        self.call(self.bin / "twinlight", "batch", "model.glb", "-o", "set", "--mode=raster", "--views=1")
        self.assert_shows_the_model("set/model/000.png")

        (package,) = self.folder.glob("env/lib/*/site-packages/twinlight")
        for binary in (package / "bin/twinlight", *package.glob("_core*.so")):
            paths = [Path(word) for word in self.call("ldd", binary).split() if word.startswith("/")]
            foreign = [path for path in paths if not path.is_relative_to(self.folder)]
            self.assertEqual([path for path in foreign if not path.name.startswith(RUNTIME)], [])
        self.assertIn("Usage", self.call(package / "bin/twinlight-view", "view", "--help"))

    def test_pip_builds_it_from_git(self):
        self.pip_install(self.git_url())
        self.assert_both_render()

    def test_pip_builds_it_from_the_sdist(self):
        self.call(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", ".", REPOSITORY)
        self.pip_install(*self.folder.glob("*.tar.gz"))
        self.assert_both_render()

    def test_pip_names_what_is_missing(self):
        hidden = " ".join(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("TBB", "OpenEXR", "Python"))
        output = self.pip_install(self.git_url(), succeeds=False, CMAKE_ARGS=hidden)
        self.assertIn("sudo apt-get install libtbb-dev libopenexr-dev python3-dev\n", output)

    def test_cmake_finds_the_library(self):
        self.call(REPOSITORY / "run", "build", CCACHE_BASEDIR=str(REPOSITORY))
        self.call("cmake", "--install", REPOSITORY / "build", "--prefix", "installed")
        prefix = (self.folder / "installed").rename(self.folder / "moved")
        shutil.copytree(REPOSITORY / "examples/cpp", self.folder / "example")
        self.call("cmake", "-S", "example", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "built")
        self.assertRegex(self.call("built/example", "model.glb", "library.png"), r"\A\d{4,5} pixels\n")
        self.call(prefix / "bin/twinlight", *COMMAND, "command.png")
        self.assert_shows_the_model("library.png")
        np.testing.assert_array_equal(
            self.picture("library.png")[..., 3], self.picture("command.png")[..., 3]
        )
