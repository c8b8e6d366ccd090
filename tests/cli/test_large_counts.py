"""Counts that outgrow a float, or that would multiply the work."""

import numpy as np
from made_files import TRIANGLE_OBJ, FilesTest, mesh_of, model, png, textured
from support import HEAD_ON


class LargeCounts(FilesTest):
    def put_mesh(self, positions, indices):
        positions, indices = np.asarray(positions, "<f4"), np.asarray(indices, "<u4")
        self.put("a.bin", positions.tobytes() + indices.tobytes())
        document = model(meshes=mesh_of([{"attributes": {"POSITION": 0}, "indices": 1}]))
        document["buffers"] = [{"uri": "a.bin", "byteLength": positions.nbytes + indices.nbytes}]
        document["bufferViews"] = [
            {"buffer": 0, "byteLength": positions.nbytes},
            {"buffer": 0, "byteOffset": positions.nbytes, "byteLength": indices.nbytes},
        ]
        document["accessors"] = [
            {"bufferView": 0, "componentType": 5126, "count": positions.size // 3, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": indices.size, "type": "SCALAR"},
        ]
        self.put("a.gltf", document)

    def test_a_triangles_number_does_not_pass_through_a_float(self):
        steps = np.linspace(-2, 2, 2049)
        x, y = np.meshgrid(np.linspace(-4, 4, 4097), steps)
        behind = np.stack([x, y, np.ones_like(x)], axis=-1).reshape(-1, 3)
        corners = np.arange(x.size, dtype="<u4").reshape(x.shape)[:-1, :-1].reshape(-1, 1)
        cells = corners + np.array([0, 1, 4098, 0, 4098, 4097], "<u4")
        self.assertEqual(cells.size, 3 << 24)
        ahead = [(-9, -9, -1), (9, -9, -1), (0, 9, -1)]
        self.put_mesh(np.vstack([behind, ahead]), np.append(cells, np.arange(3, dtype="<u4") + x.size))

        def check(options):
            self.run_program(f"render a.gltf {HEAD_ON} {options} --spp 1 -o triangle=a.npy")
            self.assertEqual(set(self.read("a.npy").flat), {(1 << 24) + 1})

        self.on_every_device_and_mode(check)

    def test_one_file_under_many_names_is_read_once(self):
        self.put("a.png", png(4096, 4096))
        names = [f"{folder}/a.png" for folder in range(100)]
        self.assertEqual(self.run_program(f"info {self.put('a.gltf', textured(names))}").stderr, "")
        self.put("a.mtl", "".join(f"newmtl {name}\nmap_Kd {name}\n" for name in names))
        faces = "".join(f"usemtl {name}\nf 1/1 2/1 3/1\n" for name in names)
        self.put("a.obj", f"mtllib a.mtl\n{TRIANGLE_OBJ}{faces}")
        self.assertEqual(self.run_program("info a.obj").stderr, "")
