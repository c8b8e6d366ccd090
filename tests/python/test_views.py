"""Cameras from matrices, and rays."""

import pickle

import numpy as np
import trimesh
import twinlight
from stage import QUAD, PythonTest, on_every_device, sheet, translation, with_card
from support import card
from twinlight import Cameras

SIZE = (48, 32)
K = np.array([[40, 0, 20.5], [0, 50, 17], [0, 0, 1]])


def wavy(device):
    scene = twinlight.Scene(device=device, mode="raster", size=SIZE)
    scene.add_mesh(*sheet(12))
    return scene


def poses(count):
    """With OpenGL's axes."""
    dice = np.random.default_rng(1)
    turns = [trimesh.transformations.euler_matrix(*dice.uniform(-0.3, 0.3, 3)) for _ in range(count)]
    return np.array([translation(*dice.uniform(-0.3, 0.3, 3)) @ turn for turn in turns])


class CameraTest(PythonTest):
    def seen(self, scene, cameras):
        """For each pixel that shows something: its view, its column and row, its depth and its position."""
        frame = scene.render(cameras, passes=["position", "depth"])
        self.assertEqual(frame["position"].shape, (5, 32, 48, 3))
        view, row, column = at = np.nonzero(frame["depth"])
        self.assertGreater(np.bincount(view, minlength=5).min(), 200)
        return view, np.c_[column, row], frame["depth"][at], np.c_[frame["position"][at], np.ones(len(view))]

    @on_every_device
    def test_opencvs_matrices_project_each_point_onto_its_pixel(self, device):
        inward = np.diag([1, -1, -1, 1]) @ np.linalg.inv(poses(5))
        lenses = K + np.arange(5)[:, None, None] * np.diag([3, 1, 0])
        for given in (
            {"world_to_camera": inward[:, :3]},
            {"camera_to_world": np.linalg.inv(inward).astype("f4")},
        ):
            view, pixel, depth, point = self.seen(wavy(device), Cameras.opencv(intrinsics=lenses, **given))
            projected = np.einsum("nij,nj->ni", lenses[view] @ inward[view, :3], point)
            np.testing.assert_allclose(projected[:, :2] / projected[:, 2:], pixel, atol=1e-3)
            np.testing.assert_allclose(projected[:, 2], depth, 1e-5)

    @on_every_device
    def test_opengls_matrices_do_likewise(self, device):
        frustum = [[1.5, 0, 0.2, 0], [0, 2, -0.1, 0], [0, 0, -1.02, -0.2], [0, 0, -1, 0]]
        box = [[0.5, 0, 0, 0.2], [0, 0.75, 0, -0.1], [0, 0, -0.2, -1], [0, 0, 0, 1]]
        for projection in (frustum, box):
            cameras = Cameras.opengl(camera_to_world=poses(5), projection=projection)
            view, pixel, _, point = self.seen(wavy(device), cameras)
            clip = np.einsum("nij,nj->ni", projection @ np.linalg.inv(poses(5))[view], point)
            np.testing.assert_allclose(
                (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) / 2 * SIZE - 0.5, pixel, atol=1e-3
            )

    @on_every_device
    def test_a_view_is_the_same_alone(self, device):
        scene = wavy(device)
        together = scene.render(Cameras.opengl(camera_to_world=poses(3)), fov_y=70)
        alone = scene.render(Cameras.opengl(camera_to_world=poses(3)[2]), fov_y=70)
        np.testing.assert_array_equal(together["color"][2], alone["color"])
        self.assertEqual(
            scene.render(Cameras.opengl(camera_to_world=poses(1)))["color"].shape, (1, 32, 48, 4)
        )
        together.save("last.png", view=2)
        np.testing.assert_array_equal(self.read("last.png"), alone["display"])

    def test_cameras_can_be_pickled_and_the_wrong_convention_is_noticed(self):
        cameras = pickle.loads(pickle.dumps(Cameras.opencv(camera_to_world=poses(2))))
        with self.assertWarnsRegex(twinlight.RenderWarning, r"cameras\[0\]: nothing is in view"):
            wavy("cpu").render(cameras)

    def test_bad_matrices_are_named(self):
        scene, scaled = wavy("cpu"), poses(3)
        scaled[1, :3, :3] *= 2
        for words, keywords, options in (
            (r"cameras\[1\]: the pose must be a rotation", {"camera_to_world": scaled}, {}),
            (r"cameras\[0\]: the pose must be", {"camera_to_world": poses(1)[0].T}, {}),
            ("intrinsics must be", {"camera_to_world": poses(1), "intrinsics": K.T}, {}),
            ("3 poses cannot have 2", {"camera_to_world": poses(3), "intrinsics": [K, K]}, {}),
            ("not mirrored", {"camera_to_world": poses(1), "projection": np.diag([1, -1.5, 1, 1])}, {}),
            ("either world_to_camera or camera_to_world", {}, {}),
            ("there are none", {"camera_to_world": np.zeros((0, 4, 4))}, {}),
            ("--eye cannot be given with cameras", {"camera_to_world": poses(1)}, {"eye": (1, 1, 1)}),
        ):
            with self.subTest(words), self.assertRaisesRegex(twinlight.UsageError, words):
                scene.render(Cameras.opengl(**keywords), **options)
        with self.assertRaisesRegex(twinlight.UsageError, "name their convention"):
            scene.render(poses(2))


class RayTest(PythonTest):
    @on_every_device
    def test_rays_meet_what_brute_force_finds(self, device):
        dice = np.random.default_rng(2)
        origins, directions = dice.uniform(-1, 1, (999, 3)) - (0, 0, 2), dice.normal(size=(999, 3))
        scene = wavy(device)
        scene.cast_rays(origins, directions)
        vertices, faces = sheet(12, 1)
        scene.set_vertices(1, vertices)
        hits = scene.cast_rays(origins, directions, max_distance=1.5)

        a, b, c = vertices[faces].astype(float).transpose(1, 0, 2)
        unit = directions / np.linalg.norm(directions, axis=1)[:, None]
        systems = np.stack(np.broadcast_arrays(b - a, c - a, -unit[:, None]), -1)
        u, v, t = np.moveaxis(np.linalg.solve(systems, (origins[:, None] - a)[..., None])[..., 0], -1, 0)
        t[(u < 0) | (v < 0) | (u + v > 1) | (t < 0) | (t > 1.5)] = np.inf
        first = np.arange(999), t.argmin(1)
        met = np.isfinite(t[first])
        self.assertTrue(200 < met.sum() < 800)
        normals = np.cross(b - a, c - a)[first[1]]
        normals *= -np.sign((normals * unit).sum(1))[:, None] / np.linalg.norm(normals, axis=1)[:, None]
        for name, expected in {
            "distance": t[first],
            "id": met,
            "material": met,
            "triangle": first[1] + 1,
            "position": origins + unit * np.where(met, t[first], 0)[:, None],
            "normal": normals,
            "barycentric": np.c_[u[first], v[first]],
        }.items():
            np.testing.assert_allclose(hits[name][met], expected[met], atol=2e-4, err_msg=name)
            self.assertFalse(hits[name][~met].any())

    @on_every_device
    def test_odd_rays_miss(self, device):
        scene, down = with_card(device), (0, 0, -1)
        origins = [(0, 0, 0), (0, 0, 0), (np.nan, 0, 0), (0, 0, np.inf), (0, 0, 0), (0, 0, 0), (0, 0, 0)]
        directions = [(0, 0, -1e-30), (0, 0, -1e30), down, down, (0, 0, 0), (0, np.nan, -1), (0, 0, -np.inf)]
        np.testing.assert_allclose(
            scene.cast_rays(origins, directions)["distance"], [2, 2, 0, 0, 0, 0, 0], 1e-6
        )
        self.assertEqual(scene.cast_rays(np.zeros((0, 3)), np.zeros((0, 3)))["normal"].shape, (0, 3))
        self.assertEqual(twinlight.Scene(device=device).cast_rays([(0, 0, 0)], [down])["id"][0], 0)

    def test_rays_may_share_an_origin(self):
        hits = with_card("cpu").cast_rays((0, 0, 2), [(0, 0, -1), (0, 0, 1)])
        self.assertEqual(hits["distance"].tolist(), [4, 0])

    def test_a_scene_far_from_the_origin_answers_in_its_own_coordinates(self):
        scene = twinlight.Scene()
        scene.add_mesh(card(), QUAD, transform=translation(4096, 0, 0))
        np.testing.assert_allclose(
            scene.cast_rays([(4096.5, 0, 0)], [(0, 0, -1)])["position"], [(4096.5, 0, -2)]
        )
