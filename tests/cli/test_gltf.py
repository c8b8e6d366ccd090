"""glTF files, judged by their pictures."""

import base64
import json

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from support import HEAD_ON, ProgramTest, card, gltf

UNLIT = {"pbrMetallicRoughness": {}, "extensions": {"KHR_materials_unlit": {}}}


def add_attribute(document, name, value, dtype="<f4"):
    """The same value at each of a card's six corners."""
    data = np.array([value] * 6, dtype).tobytes()
    number = len(document["buffers"])
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document["buffers"].append({"uri": uri, "byteLength": len(data)})
    document["bufferViews"].append({"buffer": number, "byteLength": len(data)})
    component = 5126 if dtype == "<f4" else 5121
    document["accessors"].append(
        {"bufferView": number, "componentType": component, "count": 6, "type": f"VEC{len(value)}"}
    )
    document["meshes"][0]["primitives"][0]["attributes"][name] = number


class Gltf(ProgramTest):
    def test_srgb_is_applied_once_to_textures_factors_and_vertex_colours(self):
        textured, tinted, painted = (gltf(card(-1, 2), material=UNLIT) for _ in range(3))
        Image.new("RGB", (1, 1), (0, 200, 0)).save(self.folder / "green.png")
        textured |= {"images": [{"uri": "green.png"}], "textures": [{"source": 0}]}
        textured["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
        add_attribute(textured, "TEXCOORD_0", (0.5, 0.5))
        tinted["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0.5776, 0, 1]
        add_attribute(painted, "COLOR_0", (0, 0.5776, 0))

        def check(options):
            for document in textured, tinted, painted:
                self.write("a.gltf", document)
                self.run_program(
                    f"render a.gltf {HEAD_ON} {options} --spp 1 --tonemap none -o a.png -o a.npy"
                )
                assert_allclose(self.read("a.png")[32, 32], (0, 200, 0, 255), atol=1)
                assert_allclose(self.read("a.npy")[..., 1], 0.578, atol=1e-3)

        self.on_every_device_and_mode(check)

    def test_a_skinned_card_is_measured_and_framed_where_its_joint_puts_it(self):
        model = gltf(card(0, 1))
        add_attribute(model, "JOINTS_0", (0, 0, 0, 0), "u1")
        add_attribute(model, "WEIGHTS_0", (1, 0, 0, 0))
        model |= {"scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [1]}]}
        model["nodes"] = [
            {"mesh": 0, "skin": 0, "translation": [0, 50, 0]},
            {"translation": [10, 0, 0], "scale": [2] * 3},
        ]
        self.write("a.gltf", model)
        self.assertEqual(self.json_from("info a.gltf")["bounds"], {"min": [8, -2, 0], "max": [12, 2, 0]})
        self.run_program("render a.gltf --strict --size 64x64 -o id=id.npy")
        for places in self.read("id.npy").nonzero():
            self.assertTrue(places.min() > 0 and abs(places.min() + places.max() - 63) <= 2)

    def test_it_is_the_same_however_an_editor_saved_it(self):
        text = (
            "\ufeff"
            + json.dumps(gltf(card()), indent="\t", sort_keys=True).replace("\n", "\r\n")
            + "\r\n\r\n"
        )
        (self.folder / "Café 1.GLTF").write_bytes(text.encode())
        for number, name in enumerate(("card.gltf", "Café 1.GLTF")):
            self.run_program(f"render '{name}' --strict --size 32x32 --spp 1 -o {number}.npy")
        assert_array_equal(self.read("0.npy"), self.read("1.npy"))
