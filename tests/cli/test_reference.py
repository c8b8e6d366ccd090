"""The path tracer against an independent renderer."""

import os
import shlex
import unittest

import numpy as np
import staircase
from cornell_box import BOUNCES, EYE, FOV_Y, PARTS, REFERENCE, SIDE, region_means
from numpy.testing import assert_allclose, assert_array_less
from support import GREY, ProgramTest, devices, gltf


def material(part):
    if part.roughness is not None:
        return {"pbrMetallicRoughness": {"roughnessFactor": part.roughness}}
    return {
        "pbrMetallicRoughness": {"baseColorFactor": [*part.albedo, 1], "metallicFactor": 0},
        "emissiveFactor": [float(part.glow > 0)] * 3,
        "extensions": {
            **GREY["extensions"],
            "KHR_materials_emissive_strength": {"emissiveStrength": part.glow},
        },
    }


class Mitsuba(ProgramTest):
    def test_a_cornell_box_agrees_in_every_region(self):
        scene = f"[camera]\neye = {list(EYE)}\nfov_y = {FOV_Y}\n[environment]\ncolor = 0\n"
        for i, part in enumerate(PARTS):
            self.write(f"{i}.gltf", gltf(part.quadrilaterals, material=material(part)))
            scene += f'[[model]]\npath = "{i}.gltf"\n'
        (self.folder / "box.toml").write_text(scene)

        for bounces, expected in zip(BOUNCES, np.hsplit(np.loadtxt(REFERENCE), len(BOUNCES)), strict=True):
            for device in devices():
                with self.subTest(device=device, bounces=bounces):
                    options = f"--device {device} --size {SIDE}x{SIDE} --spp 2048 --bounces {bounces}"
                    self.run_program(f"render box.toml --mode path {options} -o box.npy")
                    regions = region_means(self.read("box.npy"))
                    assert_allclose(regions.mean(0), expected.mean(0), rtol=0.002)
                    assert_allclose(regions, expected, rtol=0.02, atol=0.002)

    @unittest.skipUnless("TWINLIGHT_DATA" in os.environ, "the staircase needs TWINLIGHT_DATA")
    def test_the_staircase_agrees_in_every_region(self):
        staircase.model().write(self.folder / "staircase.glb")
        expected, deviation = np.hsplit(np.loadtxt(staircase.REFERENCE), 2)
        for device in devices():
            with self.subTest(device=device):
                options = f"{shlex.join(staircase.FRAME.options())} --spp {staircase.SAMPLES}"
                self.run_program(f"render staircase.glb --device {device} {options} -o staircase.npy")
                regions = staircase.region_means(self.read("staircase.npy"))
                assert_allclose(regions.mean(0), expected.mean(0), rtol=0.01)
                # A deviation is about 1% of its region. Six leave room for the rare bright path.
                assert_array_less(abs(regions - expected), 6 * deviation)
