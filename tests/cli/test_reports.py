import re

import numpy as np
from PIL import Image
from support import MODES, REPOSITORY, ProgramTest, card, devices, gltf


class Info(ProgramTest):
    def test_json(self):
        name = 'a "card"\\\n\té猫'
        self.write("named.gltf", gltf(card(), sun=2, name=name))
        info = self.json_from("info named.gltf")
        self.assertEqual([info[key] for key in ("triangles", "lines", "points")], [2, 0, 0])
        self.assertEqual(info["bounds"], {"min": [-1, -1, -2], "max": [1, 1, -2]})
        self.assertEqual((info["objects"], info["materials"], info["cameras"]), ([name], ["grey"], []))
        self.assertEqual(
            [(light["type"], light["direction"]) for light in info["lights"]], [("sun", [0, 0, -1])]
        )

    def test_text(self):
        text = self.run_program("info card.gltf").stdout
        self.assertRegex(text, r"triangles +2\n")
        self.assertIn("min -1,-1,-2  max 1,1,-2", text)

    def test_check_is_quiet_about_a_good_model(self):
        self.assertEqual(self.run_program("check card.gltf --strict").stderr, "")

    def test_check_fails_on_a_warning_only_if_strict(self):
        model = gltf(card()) | {"images": [{"uri": "absent.png"}], "textures": [{"source": 0}]}
        model["materials"] = [{"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}]
        self.write("a.gltf", model)
        self.assertRegex(self.run_program("check a.gltf").stderr, r"warning: .*absent\.png")
        self.assertRegex(self.run_program("check a.gltf --strict", 1).stderr, r"error: .*absent\.png")


class Bench(ProgramTest):
    def test_json_has_a_run_for_every_device(self):
        for mode in MODES:
            with self.subTest(mode):
                report = self.json_from(f"bench card.gltf --size 64x64 --spp 4 --repeat 4 --mode {mode}")
                self.assertEqual([run["device"] for run in report["runs"]], devices())
                for run in report["runs"]:
                    self.check_run(run, mode)
                self.assertEqual({"speedup", "psnr"} <= report.keys(), len(devices()) > 1)
                if "speedup" in report:
                    cpu, gpu = (run["frame_ms"]["median"] for run in report["runs"][:2])
                    self.assertAlmostEqual(report["speedup"], cpu / gpu)
                    self.assertTrue(35 < report["psnr"] <= 100)

    def check_run(self, run, mode):
        self.assertEqual((run["mode"], run["frames"], run["spp"]), (mode, 4, 4))
        self.assertTrue(0 < run["frame_ms"]["median"] <= run["frame_ms"]["p95"])
        for key in ("load_ms", "upload_ms", "build_ms", "download_ms", "memory_mb"):
            self.assertGreater(run[key], 0, key)
        self.assertGreater(sum(run["stages_ms"].values()), 0)
        self.assertEqual("visibility" in run["stages_ms"], mode != "path")
        self.assertEqual("mrays_per_s" in run, mode != "raster")

    def test_the_table_has_only_the_named_device(self):
        text = self.run_program("bench card.gltf --size 64x64 --repeat 2 --device cpu").stdout
        self.assertIn("64x64, raster, 4 spp", text)
        self.assertEqual(re.findall(r"^(cpu|cuda\S*) +(\d+) ", text, re.MULTILINE), [("cpu", "2")])


class Diff(ProgramTest):
    def setUp(self):
        super().setUp()
        self.a, self.b = np.random.default_rng(1).integers(100, 140, (2, 6, 8, 3), dtype=np.uint8)
        self.b[0, 0], self.b[5, 7] = self.a[0, 0], 255
        Image.fromarray(self.a).save(self.folder / "a.png")
        Image.fromarray(self.b).save(self.folder / "b.png")

    def test_figures_and_threshold(self):
        errors = np.abs(self.a / 255 - self.b / 255)
        rmse = np.sqrt(np.mean(errors**2))
        report = self.json_from("diff a.png b.png")
        np.testing.assert_allclose(list(report.values()), [rmse, -20 * np.log10(rmse), errors.max()])
        self.run_program(f"diff a.png b.png --threshold {rmse * 1.01}")
        self.assertIn("PSNR", self.run_program(f"diff a.png b.png --threshold {rmse * 0.99}", 5).stdout)

    def test_equal_pictures(self):
        self.assertEqual(
            self.json_from("diff a.png a.png --threshold 0"), {"rmse": 0, "psnr": None, "max_error": 0}
        )

    def test_labels_are_equal_in_every_format(self):
        self.run_program(
            "render card.gltf --size 16x16 -o triangle=t.png -o triangle=t.npy -o triangle=t.exr"
        )
        for pair in ("t.png t.npy", "t.exr t.png"):
            self.assertEqual(self.run_program(f"diff {pair} --threshold 0").stderr, "")

    def test_heat_map(self):
        self.run_program("diff a.png b.png -o heat.png")
        heat = self.read("heat.png")[..., :3].sum(axis=-1)
        self.assertEqual((heat[0, 0], heat.argmax()), (0, 47))

    def test_sizes_must_agree(self):
        Image.fromarray(self.a[:5]).save(self.folder / "short.png")
        self.assert_fails("diff a.png short.png -o heat.png", 1, "8x5")


class Manual(ProgramTest):
    def test_version(self):
        version = re.fullmatch(r"twinlight (\d+\.\d+\.\d+)\n", self.run_program("--version").stdout)[1]
        self.assertIn(f"## {version}", (REPOSITORY / "CHANGELOG.md").read_text())

    def test_the_manual_has_the_programs_commands_and_options_and_no_others(self):
        manual = (REPOSITORY / "docs/commands.md").read_text().replace("\\|", "|")
        commands = re.findall(r"^  (\w+)  ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertEqual(commands, re.findall(r"^## `(\w+)`", manual, re.MULTILINE))
        helps = "".join(self.run_program(f"{command} --help").stdout for command in commands)
        options = set(re.findall(r"^ +(--[\w-]+(?: \S+)?)\s+(.+)", helps, re.MULTILINE))
        reference = manual.partition("\n## Defaults")[0]
        rows = re.findall(r"^\| `(--.+?)` \| (.+) \|$", reference, re.MULTILINE)
        self.assertGreater(len(options), 20)
        self.assertEqual(options, {(option, text.replace("`", "")) for option, text in rows})
