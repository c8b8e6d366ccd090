"""Which assets a batch finds, what it calls them, and what it refuses."""

import os
import re
import subprocess

from batch_support import QUICK, BatchTest


class InputTest(BatchTest):
    def names_from(self, inputs, code=0):
        self.run_program(f"batch {inputs} -o out {QUICK}", code)
        names = {line["name"]: line["input"] for line in self.report()}
        self.remove("out")
        return names

    def test_a_folder_may_look_like_a_number(self):
        self.add_models("2024/a.gltf", "000-001/b.gltf")
        names = self.names_from("--contact-sheet 2024 --cameras ring --elevation 20 000-001")
        self.assertEqual(sorted(names), ["a", "b"])

    def test_a_scene_files_light_panels_are_dropped(self):
        box = "[[shape]]\ntype = 'box'\n"
        panel = "[[light]]\ntype = 'rectangle'\nsize = 2\nposition = [0, 3, 0]\ntarget = [0, 0, 0]\n"
        for mode in ("raster", "path"):
            for name, text in ("bare", box), ("lit", box + panel):
                (self.folder / "a.toml").write_text(text)
                self.run_program(f"batch a.toml -o {mode}-{name} {QUICK} --mode {mode} --spp 4")
            self.assertEqual(self.contents(f"{mode}-lit/a"), self.contents(f"{mode}-bare/a"))

    def test_namesakes_get_the_part_of_their_paths_that_differs(self):
        self.add_models(
            "in/cup/model.gltf",
            "in/mug/model.gltf",
            "in/x/Pot.gltf",
            "in/x/pot.glb",
            "in/only.gltf",
            "in/.hidden/a.gltf",
        )
        (self.folder / "in/circle").symlink_to(self.folder / "in")
        (self.folder / "in/notes.txt").write_text("no model")
        self.assertEqual(
            self.names_from("in ./in/only.gltf"),
            {
                "cup_model": "in/cup/model.gltf",
                "mug_model": "in/mug/model.gltf",
                "Pot_gltf": "in/x/Pot.gltf",
                "pot_glb": "in/x/pot.glb",
                "only": "in/only.gltf",
            },
        )

    def test_no_names_collide(self):
        paths = [
            "in/a_b/c/m.gltf",
            "in/a/b_c/m.gltf",
            "in/batch.json.gltf",
            "in/report.jsonl.gltf",
            "in/" + "é" * 120 + ".gltf",
        ]
        self.add_models(
            *paths, os.fsdecode(b"in/\xe9.gltf"), os.fsdecode(b"in/\xe8.gltf"), "in/new\nline.gltf"
        )
        for rendered in (8, 0):
            self.assertIn(
                f"8 assets: {rendered} rendered", self.run_program(f"batch in -o out {QUICK}").stderr
            )
            self.assertEqual(len(list(self.folder.glob("out/*/transforms.json"))), 8)

    def test_a_namesake_that_comes_later_gets_a_folder_of_its_own(self):
        self.add_models("b/chair.gltf", "a/chair.gltf")
        self.run_program(f"batch b -o out {QUICK}")
        first = self.contents("out/chair")
        self.assertIn("1 rendered", self.run_program(f"batch a -o out {QUICK}").stderr)
        self.assertIn("0 rendered, 2 done before", self.run_program(f"batch a b -o out {QUICK}").stderr)
        (self.folder / "moved").mkdir()
        for name in "ab":
            (self.folder / name).rename(self.folder / "moved" / name)
        self.assertIn("0 rendered, 2 done before", self.run_program(f"batch moved -o out {QUICK}").stderr)
        self.assertEqual(self.contents("out/chair"), first)
        self.assertEqual(len(list(self.folder.glob("out/*/transforms.json"))), 2)

    def test_an_output_within_the_input_is_not_read(self):
        self.add_models("a.gltf")
        self.run_program(f"batch . -o out {QUICK}")
        self.assertIn("2 assets: 0 rendered", self.run_program(f"batch . -o out {QUICK}").stderr)

    def test_lists_as_people_save_them(self):
        self.add_models("set/raw/a, b.gltf", "set/raw/c.gltf")
        plain = {"a, b": "set/raw/a, b.gltf", "c": "set/raw/c.gltf"}
        named = {"001": "set/raw/a, b.gltf", "é": "set/raw/c.gltf"}
        for name, text, expected in (
            ("l.txt", "raw/a, b.gltf\nraw/c.gltf", plain),
            ("l.txt", '\ufeff# mine\r\n "raw\\a, b.gltf" \r\n\r\nraw/c.gltf\t\r\n', plain),
            ("l.txt", "set/raw/a, b.gltf\rset/raw/c.gltf\r", plain),
            ("l.txt", "raw\n", plain),
            ("l.csv", 'path\n"raw/a, b.gltf"\nraw/c.gltf\n', plain),
            ("l.csv", 'path,name\n"raw/a, b.gltf",001\nraw/c.gltf,é\n', named),
            ("l.CSV", "\ufeffName ; PATH;\r\n001;raw/a, b.gltf;\r\né;raw/c.gltf;\r\n;;\r\n", named),
            (
                "l.csv",
                'sha256,captions,local_path\n001,"two\n""lines""","raw/a, b.gltf"\n2,,\né,,raw/c.gltf',
                named,
            ),
        ):
            with self.subTest(text):
                (self.folder / "set" / name).write_bytes(text.encode())
                self.assertEqual(self.names_from(f"@set/{name}"), expected)

    def test_a_list_may_come_through_a_pipe(self):
        command = ["twinlight", "batch", "@-", "-o", "out", *QUICK.split()]
        subprocess.run(command, input=b"card.gltf\n", cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.statuses(), [("card", "ok")])

    def test_a_bad_list_names_its_line(self):
        for text, naming in (
            (b"file,id\ncard.gltf,a", "l.csv:1: the first row must name the columns"),
            (b"path,name\ncard.gltf,../a", 'l.csv:2: the name "../a"'),
            (b"path,name\ncard.gltf,batch.json", 'l.csv:2: the name "batch.json"'),
            (b'path,name,note\ncard.gltf,a,"x\ny"\nb.gltf,A', 'l.csv:4: the name "A" is given to two'),
            (b'path,name\n"card.gltf,a', "l.csv:2: a quote is never closed"),
            (b"path,name\na,b.gltf,c", "l.csv:2: the row has more cells"),
            (b"path,name\n,c", "l.csv:2: the path is empty"),
            ("path\ncard.gltf".encode("utf-16"), "UTF-8"),
        ):
            (self.folder / "l.csv").write_bytes(text)
            self.assert_fails("batch @l.csv -o out", 1, naming)

    def test_mistakes_leave_nothing_behind(self):
        self.add_models("mine/card/card.gltf", "old/card/other.gltf")
        for name in ("sky.hdr", "old/a.hdr", "old/b.hdr"):
            (self.folder / name).write_text("no picture")
        for arguments, code, naming in (
            ("modles -o out", 1, "modles: there is no such file or folder"),
            ("l.txt -o out", 2, "@l.txt"),
            ("card.gltf -o out --time-limit 1", 2, "takes no --time-limit"),
            ("card.gltf -o out --eye 1,2,3", 2, "takes no --eye"),
            ("card.gltf -o out --shard 3/2", 2, "--shard"),
            ("card.gltf -o out --passes colour", 2, "--passes"),
            ("card.gltf -o out --layout nerf --views 2", 2, "at least 3"),
            ("card.gltf -o out --layout nerfstudio --passes depth.npy", 2, "depth as .png"),
            ("card.gltf -o out --elevation 10", 2, "--cameras"),
            ("card.gltf -o out --env sky.hdr", 1, "sky.hdr"),
            ("card.gltf -o out --env old", 1, "old/a.hdr"),
            ("card.gltf -o out --layout nerfstudio --passes depth --fov-y 1", 2, "ends at 65.5"),
            ("card.gltf -o out --device cuda:99", 3, "cuda:99"),
            ("card.gltf -o sky.hdr", 1, "sky.hdr: cannot write"),
            ("mine -o mine", 2, "a folder of its own"),
            ("mine/card/card.gltf -o mine", 2, "holds an input"),
            ("card.gltf -o old", 2, "old/card exists"),
        ):
            with self.subTest(arguments):
                self.assert_fails(f"batch {arguments}", code, naming)

    def test_every_option_that_changes_the_files_is_noticed(self):
        changes = {
            "--layout": "nerfstudio",
            "--views": "4",
            "--passes": "color,id",
            "--cameras": "ring",
            "--radius": "3",
            "--elevation": "5",
            "--tar": "2",
            "--mode": "path",
            "--size": "8x8",
            "--spp": "2",
            "--bounces": "1",
            "--seed": "1",
            "--denoise": "off",
            "--up": "0,0,1",
            "--fov-y": "30",
            "--intrinsics": "9,9,11.5,11.5",
            "--aperture": "0.1",
            "--f-stop": "2",
            "--focus-distance": "1",
            "--env": "studio",
            "--background": "env",
            "--tonemap": "agx",
            "--exposure": "1",
            "--shadows": "off",
            "--variant": "1",
            "--animation": "1",
            "--time": "1",
            "--two-sided": "off",
            "--wireframe": "on",
            "--point-size": "3",
            "--line-width": "3",
            "--depth-scale": "10",
        }
        others = {
            "--shard",
            "--contact-sheet",
            "--timeout",
            "--memory-limit",
            "--device",
            "--threads",
            "--strict",
        }
        listed = re.findall(r"(?m)^  (--[a-z-]+)", self.run_program("batch --help").stdout)
        self.assertEqual(set(listed), others | set(changes))
        command = f"batch card.gltf -o out {QUICK} --cameras spiral"
        self.run_program(command)
        for option, value in changes.items():
            with self.subTest(option):
                self.assert_fails(f"{command} {option} {value}", 2, "out was made with other options")
        same = "--spp 4 --tonemap filmic --fov-y 40 --threads 1 --timeout 9 --passes color.png"
        self.assertIn("1 done before", self.run_program(f"{command} {same}").stderr)
