"""Datasets through their users' own readers, where those are installed."""

import importlib
import importlib.util
import unittest

import numpy as np
from batch_support import QUICK, BatchTest, cast, read_mesh, steps


def needs(package):
    return unittest.skipUnless(importlib.util.find_spec(package), f"{package} is not installed")


def from_nerfstudio(module, name):
    return getattr(importlib.import_module(f"nerfstudio.data.{module}"), name)


class ReaderTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.write("steps.gltf", steps())
        self.asset = self.folder / "out/steps"

    def depths_on_mesh(self, cameras, view):
        """Along nerfstudio's own rays."""
        rays = cameras.generate_rays(view)
        unit_depths = (rays.directions * rays.metadata["directions_norm"]).numpy()
        depths = cast(rays.origins[0, 0].numpy(), unit_depths, read_mesh(self.asset / "mesh.ply"))
        self.assertGreater((depths > 0).sum(), 100)
        return depths

    @needs("nerfstudio")
    def test_nerfstudio_finds_the_depths_on_the_mesh(self):
        lens = "--size 64x40 --intrinsics 70,60,29,21.5"
        self.run_program(
            f"batch steps.gltf -o out --layout nerfstudio --views 12 {lens} --passes color,depth"
        )
        config = from_nerfstudio("dataparsers.nerfstudio_dataparser", "NerfstudioDataParserConfig")
        unmoved = {"orientation_method": "none", "center_method": "none", "auto_scale_poses": False}
        outputs = config(data=self.asset, eval_mode="all", **unmoved).setup().get_dataparser_outputs()
        self.assertEqual(len(outputs.image_filenames), 12)
        read_depth = from_nerfstudio("utils.data_utils", "get_depth_image_from_path")
        for view, path in enumerate(outputs.metadata["depth_filenames"]):
            depths = read_depth(path, 40, 64, outputs.metadata["depth_unit_scale_factor"]).numpy()[..., 0]
            self.assertLessEqual((abs(depths - self.depths_on_mesh(outputs.cameras, view)) > 1.5e-3).sum(), 2)

    @needs("nerfstudio")
    def test_its_reader_of_nerf_finds_the_outline_of_the_mesh(self):
        self.run_program(
            "batch steps.gltf -o out --layout nerf --views 10 --size 48x48 --mode raster --spp 1"
        )
        parser = from_nerfstudio("dataparsers.blender_dataparser", "BlenderDataParserConfig")(
            data=self.asset
        ).setup()
        for split, count in (("train", 8), ("val", 1), ("test", 1)):
            outputs = parser.get_dataparser_outputs(split)
            self.assertEqual(len(outputs.image_filenames), count)
            for view, path in enumerate(outputs.image_filenames):
                is_covered = self.read(str(path))[..., 3] > 0
                self.assertLessEqual(
                    (is_covered != (self.depths_on_mesh(outputs.cameras, view) > 0)).sum(), 2
                )

    @needs("webdataset")
    def test_webdataset_gives_a_sample_for_each_asset(self):
        self.add_models("in/a.gltf", "in/b.v2.gltf", "in/c.gltf")
        self.run_program(f"batch in -o out {QUICK} --tar 2 --passes color,depth")
        reader = importlib.import_module("webdataset").WebDataset
        samples = list(
            reader(f"{self.folder}/out/{{000000..000001}}.tar", shardshuffle=False).decode("rgba8")
        )
        self.assertEqual([sample["__key__"] for sample in samples], ["a", "b_v2", "c"])
        for sample in samples:
            frame = sample["transforms.json"]["frames"][2]
            self.assertEqual(sample[frame["file_path"]].shape, (24, 24, 4))
            self.assertEqual(sample[frame["depth_file_path"]].dtype, np.float32)
