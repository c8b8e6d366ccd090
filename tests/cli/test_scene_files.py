"""Scene files through the commands: faults, settings, the starter, the schema, examples, the tutorial."""

import json
import re
import tomllib

import jsonschema
from numpy.testing import assert_allclose, assert_array_equal
from support import REPOSITORY, ProgramTest

SCHEMA = REPOSITORY / "scenes/scene.schema.json"
EXAMPLES = sorted((REPOSITORY / "scenes").glob("*.toml"))
TINY = "--strict --size 48x27 --spp 2"


class SceneFiles(ProgramTest):
    def save(self, text):
        (self.folder / "s.toml").write_bytes(text.encode())

    def test_check_reports_every_fault_in_order_with_its_line(self):
        lines = ["[[model]]", "path = 'no1.glb'", "scale = 'big'", "[[model]]", "path = 'no2.glb'"]
        lines += ["[[light]]", "type = 'point'", "postion = [0, 0, 0]", "intensity = -1", "range = 0"]
        lines += ["[camera]", "fov_y = 0", "eye = [1, 2]", "[environment]", "path = 'no.hdr'"]
        lines += ["[[shape]]", "type = 'box'", "material = 'gold'", "grid = { name = 'é', count = 2 }"]
        self.save("\ufeff" + "\r\n".join(lines))
        errors = self.run_program("check s.toml", 1).stderr.splitlines()
        places = [tuple(map(int, error.split(":")[2:4])) for error in errors[::3]]
        self.assertEqual([line for line, _ in places], [2, 3, 5, 8, 9, 10, 12, 13, 15, 18, 19, 19])
        self.assertEqual(places[-1], (19, 30))
        self.assertEqual(errors[1::3], [f"  | {lines[line - 1]}" for line, _ in places])
        self.assertEqual(errors[2::3], [f"  | {'^':>{column}}" for _, column in places])
        self.assertEqual(self.run_program("render s.toml -o a.png", 1).stderr.count("error:"), 1)

    def test_an_option_overrides_the_files_setting(self):
        self.save(
            """render = { size = [6, 4], mode = "raster", spp = 3, background = "#0080ff", camera = "far" }
               camera = [{ eye = [0, 0, 1] }, { eye = [0, 0, 8], name = "far" }]
               shape = { type = "box", size = 2 }"""
        )
        self.assertIn("6x4, raster, 3 spp", self.run_program("render s.toml -o a.png").stderr)
        assert_array_equal(self.read("a.png")[0, 0], (0, 128, 255, 255))
        self.run_program("render s.toml --size 3x3 --camera 1 --eye 0,0,9 -o depth=a.npy")
        assert_allclose(self.read("a.npy"), [[0, 0, 0], [0, 8, 0], [0, 0, 0]], atol=1e-5)

    def test_a_pose_brings_its_size_and_an_environment_replaces_the_sun_too(self):
        self.run_program("init -o s.toml")
        self.run_program("render s.toml --size 8x4 --env none -o a.npy -o camera=c.json")
        self.assertEqual(self.read("a.npy")[..., :3].max(), 0)
        self.run_program("render s.toml --pose c.json -o a.npy")
        self.assertEqual(self.read("a.npy").shape, (4, 8, 4))

    def test_only_a_material_in_use_counts(self):
        library = "material = { lamp.emission = 1e-6, tiles.color.checker = [0, 1] }\n"
        self.save(library + "model.path = 'card.gltf'")
        self.run_program(f"render s.toml {TINY} -o a.png")
        for name, message in ("lamp", "nearly black"), ("tiles", "this texture lies on a mesh without UVs"):
            self.save(library + f"model = {{ path = 'card.gltf', material = '{name}' }}")
            self.assert_fails(f"render s.toml {TINY} -o a.png", 1, message)

    def test_every_setting_is_an_option_that_takes_its_whole_range(self):
        for key, schema in json.loads(SCHEMA.read_text())["definitions"]["render"]["properties"].items():
            values = schema.get("enum", []) + [schema[end] for end in ("minimum", "maximum") if end in schema]
            values += [schema["exclusiveMinimum"] + 1e-3] if "exclusiveMinimum" in schema else []
            values += [schema["exclusiveMaximum"] - 1e-3] if "exclusiveMaximum" in schema else []
            for value in values + [True] * (schema.get("type") == "boolean"):
                with self.subTest(key=key, value=value):
                    self.save(f"render.{key} = {json.dumps(value)}")
                    self.run_program(
                        "render s.toml --device cpu --size 1x1 -o camera=a.json --time-limit 0.01"
                    )

    def test_the_starter_shows_its_model_and_replaces_no_file(self):
        name = 'a "b" {é}.gltf'
        (self.folder / "card.gltf").rename(self.folder / name)
        for arguments, scene in ("", "scene.toml"), (f"'{name}' -o sub/s.toml", "sub/s.toml"):
            self.run_program(f"init {arguments}")
            self.assert_fails(f"init {arguments}", 1, "exists already")
            # With its comments in force too.
            path = self.folder / scene
            path.write_text(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", path.read_text()))
            self.run_program(f"render {scene} {TINY} -o id=id.npy")
            ids = self.read("id.npy")
            self.assertEqual((ids[13, 24], ids[-1, 0]), (1, 2))

    def test_the_stored_schema_and_reference_are_the_programs(self):
        self.assertEqual(self.run_program("schema").stdout, SCHEMA.read_text())
        reference = (REPOSITORY / "docs/scene-reference.md").read_text()
        self.assertEqual(self.run_program("schema --reference").stdout, reference)

    def test_the_schema_agrees_with_check(self):
        schema = json.loads(SCHEMA.read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        validator = jsonschema.Draft7Validator(schema)
        for path in EXAMPLES:
            validator.validate(tomllib.loads(path.read_text()))
        for text in (
            "shap = 1",
            "shape = { type = 'box', radius = 1 }",
            "light = { type = 'disc', position = [0, 0, 0] }",
            "camera = { eye = [0, 0, 1], fov_y = 9, ortho_height = 1 }",
            "material.a.color = { checker = [0, 2] }",
            "group.group.grid.count = [1, 1, 0.5]",
        ):
            self.save(text)
            self.assertRegex(self.run_program("check s.toml", 1).stderr, r"s\.toml:1:\d+: ")
            self.assertFalse(validator.is_valid(tomllib.loads(text)), text)

    def test_the_examples_render(self):
        self.assertGreaterEqual(len(EXAMPLES), 8)
        for path in EXAMPLES:
            with self.subTest(path.name):
                self.run_program(f"render '{path}' {TINY} -o a.png")
                self.assertGreater(self.read("a.png")[..., :3].std(), 15)

    def test_the_tutorial_works_at_each_step(self):
        page = (REPOSITORY / "docs/scene-files.md").read_text()
        (self.folder / "assets").symlink_to(REPOSITORY / "assets")
        steps = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
        self.assertGreater(len(steps), 4)
        before = None
        for count in range(1, len(steps) + 1):
            self.save("\n".join(steps[:count]))
            self.run_program(f"render s.toml {TINY} -o a.png")
            self.assertNotEqual(self.read("a.png").tolist(), before)
            before = self.read("a.png").tolist()
