"""Scenes that are built from arrays and changed."""

from pathlib import Path

import numpy as np
import support
import trimesh
import twinlight
from PIL import Image
from stage import GREY, HEAD_ON, QUAD, PythonTest, on_every_device, sheet, translation, with_card
from support import MODES, REPOSITORY, card

UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
GEOMETRY = ["depth", "id", "triangle"]


def center(scene, name="color", **options):
    return scene.render(passes=name, **options)[name][32, 32]


class BuildTest(PythonTest):
    @on_every_device
    def test_meshes_get_ids_names_and_places(self, device):
        scene = with_card(device, z=-3, half=3)
        self.assertEqual(scene.add_mesh(card(0, 0.5), QUAD, transform=translation(0, 0, -1)), 2)
        self.assertEqual((scene.objects, scene.materials), (["card", "mesh 2"],) * 2)
        frame = scene.render(passes=["depth", "id", "material"])
        for name, inner, outer in (("depth", 1, 3), ("id", 2, 1), ("material", 2, 1)):
            expected = np.full((64, 64), outer)
            expected[16:48, 16:48] = inner
            np.testing.assert_array_equal(frame[name], expected)

    def test_colours_textures_points_and_lines(self):
        def albedo(**keywords):
            scene = twinlight.Scene(mode="raster", **HEAD_ON)
            scene.add_mesh(card(-1, 1), QUAD, **keywords)
            return scene.render(passes="albedo")["albedo"]

        np.testing.assert_allclose(albedo(colors=[(0.1, 0.2, 0.3)] * 4)[9, 9], (0.1, 0.2, 0.3), 1e-5)
        np.testing.assert_allclose(albedo(colors=[(0, 200, 255)] * 4)[9, 9], (0, 0.5776, 1), 1e-3)
        texture = np.zeros((8, 8, 3), np.uint8)
        texture[:4, :4, 1] = 200
        for picture in (texture, texture / 255, Image.fromarray(texture)):
            seen = albedo(uvs=UVS, texture=picture)
            np.testing.assert_allclose(seen[[16, 16, 48], [16, 48, 16], 1], (0.5776, 0, 0), 1e-2)

        scene = twinlight.Scene(mode="raster", point_size=4, **HEAD_ON)
        scene.add_mesh([(0, 0.5, -1)]), scene.add_mesh([(-2, 1 / 64, -1), (2, 1 / 64, -1)], [(0, 1)])
        self.assertEqual(np.bincount(scene.render(passes="id")["id"].flat).tolist(), [4096 - 80, 16, 64])

    def test_trimesh_gives_what_its_file_gives(self):
        for name in ("vase", "spheres"):
            path, options = (
                REPOSITORY / f"assets/{name}.glb",
                {"size": "48x48", "mode": "raster", "two_sided": True},
            )
            from_file, from_memory = (
                twinlight.render(source, passes=["depth", "albedo"], **options)
                for source in (path, trimesh.load(path))
            )
            np.testing.assert_allclose(from_memory["depth"], from_file["depth"], 1e-4)
            np.testing.assert_allclose(from_memory["albedo"], from_file["albedo"], atol=0.01)
        box = trimesh.creation.box(transform=translation(0, 0, -2))
        box.visual.face_colors = (255, 0, 0, 255)
        np.testing.assert_allclose(center(twinlight.Scene(box, **HEAD_ON), "albedo"), (1, 0, 0))

    def test_trimeshs_textures_stand_upright(self):
        picture = Image.fromarray(np.array([[[255, 0, 0]], [[0, 0, 255]]], np.uint8).repeat(8, 0))
        visual = trimesh.visual.TextureVisuals(uv=[(0, 0), (1, 0), (1, 1), (0, 1)], image=picture)
        frame = twinlight.render(
            trimesh.Trimesh(card(-1), QUAD, visual=visual), passes="albedo", spp=1, **HEAD_ON
        )
        np.testing.assert_allclose(frame["albedo"][[16, 48], 32], [(1, 0, 0), (0, 0, 1)], atol=1e-5)

    @on_every_device
    def test_what_is_refused_changes_nothing(self, device):
        scene = with_card(device)
        before, flawed = scene.render(), np.array(card(-1), float)
        flawed[2, 1] = np.nan
        for words, call in (
            (
                "vertices: expected N x 3 numbers, and got the shape .3, 4.",
                lambda: scene.add_mesh(np.ones((3, 4))),
            ),
            ("faces: they run from -1 to 1", lambda: scene.add_mesh(card(), [(0, 1, -1)])),
            ("faces: they run from 1 to 4, with 4 vertices", lambda: scene.add_mesh(card(), [(1, 2, 4)])),
            ("faces: expected whole numbers", lambda: scene.add_mesh(card(), [(0.5, 1, 2)])),
            (
                "normals: expected 4 rows, and got 1",
                lambda: scene.add_mesh(card(), QUAD, normals=[(0, 0, 1)]),
            ),
            ("give them as uint8", lambda: scene.add_mesh(card(), QUAD, colors=np.full((4, 3), 200.0))),
            ("give them as floats", lambda: scene.add_mesh(card(), QUAD, colors=[(1, 0, 0)] * 4)),
            ("a texture needs uvs", lambda: scene.add_mesh(card(), QUAD, texture=np.zeros((2, 2, 3)))),
            ('did you mean "roughness"', lambda: scene.add_mesh(card(-1), QUAD, roughnes=1)),
            (
                "transform: expected one finite",
                lambda: scene.add_mesh(card(-1), QUAD, transform=np.ones((4, 4))),
            ),
            ("vertices: expected 4 rows, and got 3", lambda: scene.set_vertices(1, card()[:3])),
            ("vertices: some are NaN or infinite", lambda: scene.set_vertices(1, flawed)),
            ("made without any", lambda: scene.set_vertices(1, card(), card())),
            ("no object 0; the scene has 1, counted from 1", lambda: scene.set_transform(0, np.eye(4))),
            ("no object 'cart'", lambda: scene.set_transform("cart", np.eye(4))),
            ("as its last row", lambda: scene.set_transform(1, translation(1, 2, 3).T)),
            ("no object 2", lambda: scene.set_transform([1, 2], [translation(1, 0, 0)] * 2)),
            ("^roughness must be .*from 0 to 1", lambda: scene.set_material(1, color="#ff0000", roughness=2)),
            ("emission_strength needs emission", lambda: scene.set_material(1, emission_strength=2)),
            ('did you mean "point"', lambda: scene.add_light("pointt")),
            ("unknown key", lambda: scene.set_material(1, **{"x = 1\ncolor": "#ff0000"})),
            ("--device is chosen when the scene is loaded", lambda: scene.render(device="cpu")),
            ("absent.hdr", lambda: scene.render(env="absent.hdr")),
        ):
            with self.subTest(words), self.assertRaisesRegex(twinlight.Error, words):
                call()
        self.assertEqual(len(scene.objects), 1)
        self.assert_same(scene.render(), before)


class VertexTest(PythonTest):
    @on_every_device
    def test_moved_vertices_give_the_picture_of_a_new_scene(self, device):
        def made_of(vertices, faces):
            scene = twinlight.Scene(device=device, spp=2, denoise=False, **HEAD_ON)
            scene.add_mesh(vertices, faces, smooth=True, two_sided=False, **GREY)
            scene.add_light("point", position=(0, 1, 0), intensity=999)
            return scene

        vertices, faces = sheet(60)
        scene = made_of(np.zeros_like(vertices), faces)
        for step, mode in enumerate(MODES * 2):
            vertices = sheet(60, step)[0] * np.float32(1 + step * step) + np.float32([step / 2, 0, 0])
            scene.set_vertices(1, vertices)
            job = {"mode": mode, "passes": ["color", "normal", *GEOMETRY]}
            self.assert_same(scene.render(**job), made_of(vertices, faces).render(**job))

    @on_every_device
    def test_vertices_that_lay_together_may_part(self, device):
        vertices, faces = sheet(20)
        soup, numbers = vertices[faces], np.arange(faces.size).reshape(-1, 3)
        shrunk = (soup + soup.mean(1, keepdims=True)).reshape(-1, 3) / 2
        scene, fresh = (twinlight.Scene(device=device, mode="raster", **HEAD_ON) for _ in range(2))
        scene.add_mesh(soup.reshape(-1, 3), numbers), fresh.add_mesh(shrunk, numbers)
        for positions in (soup.reshape(-1, 3), shrunk):
            scene.set_vertices(1, positions)
            frame = scene.render(passes=GEOMETRY)
        self.assert_same(frame, fresh.render(passes=GEOMETRY))

    @on_every_device
    def test_normals_follow_unless_they_are_given(self, device):
        ball = trimesh.creation.icosphere(4)
        scene = twinlight.Scene(device=device, mode="raster", **HEAD_ON)
        corners = ball.triangles.reshape(-1, 3)
        scene.add_mesh(corners, np.arange(len(corners)).reshape(-1, 3), normals=corners)
        scene.set_vertices(1, scene.vertices() * (2, 1, 1) - (0, 0, 3))
        frame = scene.render(passes=["normal", "position", "id"])
        seen = frame["id"] > 0
        gradient = (frame["position"][seen] + (0, 0, 3)) / (4, 1, 1)
        np.testing.assert_allclose(
            frame["normal"][seen], gradient / np.linalg.norm(gradient, axis=1)[:, None], atol=0.015
        )
        scene.set_vertices(1, scene.vertices(), np.tile([0.6, 0, 0.8], (ball.faces.size, 1)))
        np.testing.assert_allclose(center(scene, "normal"), (0.6, 0, 0.8), atol=1e-6)

    @on_every_device
    def test_other_instances_stay_and_new_shapes_keep_the_move(self, device):
        Path("two.toml").write_text("[[model]]\npath = 'card.gltf'\n" * 2)
        scene = twinlight.Scene("two.toml", device=device, mode="raster", **HEAD_ON)
        original = scene.vertices(2)
        np.testing.assert_array_equal(original[scene.faces(2)][0], card()[:3])
        scene.set_vertices(2, original / (4, 4, 2))
        scene.add_mesh(card(-9, 9), QUAD)
        frame = scene.render(passes=["depth", "id"])
        self.assertEqual(
            [(frame["id"][i, i], frame["depth"][i, i]) for i in (0, 20, 32)], [(3, 9), (1, 2), (2, 1)]
        )
        np.testing.assert_array_equal(scene.vertices(1), original)

    @on_every_device
    def test_framing_and_lamps_follow_the_vertices(self, device):
        def lit_from(height):
            scene = twinlight.Scene(device=device, mode="raster", size=(32, 32))
            (
                scene.add_mesh(card(0, 2), QUAD, **GREY),
                scene.add_mesh(card(height, 0.2), QUAD, emission=(99, 99, 99)),
            )
            return scene

        scene = lit_from(3)
        scene.render()
        scene.set_vertices(2, card(1, 0.2))
        self.assert_same(scene.render(), lit_from(1).render())
        scene.set_vertices(2, card(2, 0.2))
        view = {"eye": (3, 0, 3), "target": (0, 0, 0)}
        self.assert_same(scene.render(**view), lit_from(2).render(**view))


class ChangeTest(PythonTest):
    @on_every_device
    def test_a_scene_that_is_brought_from_far_away_keeps_its_detail(self, device):
        vertices, faces = sheet(30)
        near, moved, bent = (twinlight.Scene(device=device, **HEAD_ON) for _ in range(3))
        near.add_mesh(vertices, faces), bent.add_mesh(vertices + 1e6, faces)
        moved.add_mesh(vertices, faces, transform=translation(5e6, 0, 0))
        for scene in (moved, bent):
            scene.cast_rays((0, 0, 0), (0, 0, -1))
        moved.set_transform(1, np.eye(4)), bent.set_vertices(1, vertices)
        for mode in MODES:
            job = {"mode": mode, "passes": ["depth", "normal"]}
            for scene in (moved, bent):
                self.assert_same(scene.render(**job), near.render(**job))

    def test_the_studio_returns_when_a_glow_ends(self):
        scene = with_card("cpu")
        before = scene.render()
        scene.set_material(1, emission=(1, 0, 0))
        np.testing.assert_allclose(center(scene), (1, 0, 0, 1), atol=1e-3)
        scene.set_material(1, emission=(0, 0, 0))
        self.assert_same(scene.render(), before)

    def test_an_unlit_material_does_not_glow(self):
        scene = with_card("cpu", env=(0, 0, 0), denoise=False, spp=16)
        lamp = scene.add_mesh(card(1, 9)[::-1], QUAD, color=(0, 0, 0), emission=(1, 1, 1))
        for mode in MODES:
            scene.set_material(lamp, unlit=False)
            self.assertGreater(center(scene, mode=mode)[0], 0.3)
            scene.set_material(lamp, unlit=True)
            self.assertEqual(center(scene, mode=mode)[0], 0)

    @on_every_device
    def test_hidden_points_are_not_drawn(self, device):
        scene = with_card(device)
        points = scene.add_mesh([(0, 0, 0), (0.1, 0, 0)], transform=translation(0, 0, -1))
        for mode in MODES:
            for scale in (1, 0):
                scene.set_transform(points, translation(0, 0, -1) @ np.diag([scale] * 3 + [1]))
                self.assertEqual(center(scene, "id", mode=mode, point_size=4), 1 + scale)

    @on_every_device
    def test_moved_points_keep_their_normals(self, device):
        scene = twinlight.Scene(device=device, mode="raster", point_size=4, **HEAD_ON)
        scene.add_mesh([(0, 0, -1)], normals=[(0.6, 0, 0.8)])
        scene.set_vertices(1, [(0, 0, -2)])
        np.testing.assert_allclose(center(scene, "normal"), (0.6, 0, 0.8), atol=1e-6)

    def test_a_file_that_is_written_again_is_read_again(self):
        scene = twinlight.Scene(device="cpu", mode="raster", size=(64, 64))
        scene.add_mesh(card(), QUAD, **GREY)
        for step in (1, 2):
            self.run_program(f"render card.gltf {support.HEAD_ON} --eye 0,0,{step} -o camera=pose.json")
            self.assertEqual(center(scene, "depth", pose="pose.json"), 2 + step)
        for step in (1, 2):
            Path("sky.hdr").write_bytes(
                b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + 2 * bytes([128, 128, 128, 128 + step])
            )
            self.assertAlmostEqual(center(scene, env="sky.hdr", **HEAD_ON)[0], step / 2, delta=0.02)

    def test_queries_see_the_scenes_own_time(self):
        scene = twinlight.Scene(REPOSITORY / "scenes/orrery.toml", time=0.5, mode="raster", size=(8, 8))

        def places():
            return np.array([scene.transform(number + 1) for number in range(len(scene.objects))])

        first = places()
        for time in (None, 1.5):
            scene.render(time=time)
            np.testing.assert_array_equal(places(), first)

    def test_alpha_in_colours_blends(self):
        scene = twinlight.Scene(mode="raster", **HEAD_ON)
        scene.add_mesh(card(), QUAD, colors=[(1, 0, 0, 0.5)] * 4, unlit=True)
        np.testing.assert_allclose(center(scene), (0.5, 0, 0, 0.5), atol=1e-3)

    @on_every_device
    def test_transforms_move_objects_in_every_mode(self, device):
        scene = with_card(device, z=0)
        for depth, mode in enumerate(MODES, 1):
            scene.set_transform("card", translation(0, 0, -depth)[:3])
            self.assertEqual(center(scene, "depth", mode=mode), depth)
        scene.add_mesh(card(0), QUAD)
        scene.set_transform(np.array([2, 1]), [translation(0, 0, -5), translation(0, 0, -6)])
        self.assertEqual((center(scene, "id"), center(scene, "depth"), scene.transform(1)[2, 3]), (2, 5, -6))

    @on_every_device
    def test_lights_and_materials_have_their_closed_forms(self, device):
        for mode in MODES:
            scene = with_card(
                device, z=-1, half=9, mode=mode, spp=256 if mode != "raster" else 1, size=(2, 2), fov_y=1
            )

            def red(scene=scene, **options):
                return np.mean(scene.render(**options)["color"][..., 0])

            studio = red()
            self.assertAlmostEqual(red(env=(1, 1, 1)), 0.5, delta=0.02)
            scene.add_light("sun", direction=(0, 0, -1), intensity=np.pi)
            self.assertAlmostEqual(red(), 0.5, delta=0.005)
            scene.add_light("point", position=np.zeros(3), intensity=np.pi)
            self.assertAlmostEqual(red(), 1, delta=0.01)
            scene.set_material("card", color=(0.25, 0, 0))
            self.assertAlmostEqual(red(), 0.5, delta=0.005)
            scene.set_material("card", **GREY), scene.clear_lights()
            self.assertEqual(red(), studio)

    @on_every_device
    def test_a_material_may_change_its_kind_and_its_texture(self, device):
        scene = twinlight.Scene(device=device, mode="raster", **HEAD_ON)
        scene.add_mesh(card(), QUAD, uvs=UVS, unlit=True)
        for level, linear in ((200, 0.5776), (255, 1)):
            Image.new("RGB", (1, 1), (0, level, 0)).save(f"{level}.png")
            scene.set_material(1, color={"image": Path(f"{level}.png")})
            np.testing.assert_allclose(center(scene), (0, linear, 0, 1), 1e-2)
        scene.set_material(1, alpha=0.5)
        np.testing.assert_allclose(center(scene), (0, 0.5, 0, 0.5), 1e-2)

    def test_a_skys_sun_comes_and_goes_with_it(self):
        Path("sky.toml").write_text("[environment]\npreset = 'sky'\n[[model]]\npath = 'card.gltf'\n")
        scene = twinlight.Scene("sky.toml", mode="raster", device="cpu", **HEAD_ON)
        for env in (None, (1, 1, 1), None):
            self.assert_same(
                scene.render(env=env), twinlight.render("sky.toml", mode="raster", env=env, **HEAD_ON)
            )
