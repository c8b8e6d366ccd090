"""Small files that ask for too much."""

import io
import os
import struct
import subprocess

from made_files import (
    SIDE,
    TRIANGLE_OBJ,
    ZEROS,
    FilesTest,
    binary_fbx,
    collada,
    data_uri,
    mesh_of,
    model,
    png,
    text_fbx,
    textured,
)
from PIL import Image


class Refusals(FilesTest):
    def refuses(self, name, content, message, command="info {}"):
        with self.subTest(name):
            arguments = ["twinlight", *command.format(self.put(name, content)).split()]
            with subprocess.Popen(arguments, cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
                errors = process.stderr.read()
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            self.assertEqual(process.returncode, 1, errors)
            self.assertRegex(errors, r"\Aerror: [^\n]+\n(  \|.*\n)*\Z")
            self.assertIn(message, errors)
            self.assertLess(usage.ru_maxrss * 1024, 2e9)

    def test_a_header_promises_more_than_the_file_holds(self):
        self.refuses("a.stl", bytes(80) + struct.pack("<I", 10**9), "promises 1000000000 triangles")
        header = "ply\nformat {} 1.0\nelement vertex {}\n" + "".join(f"property float {c}\n" for c in "xyz")
        self.refuses("text.ply", header.format("ascii", 10**9) + "end_header\n0 0 0", "promises 1000000000")
        binary = header.format("binary_little_endian", 100) + "end_header\n" + 1000 * "\0"
        self.refuses("binary.ply", binary, "promises 100 of")

        dense, sparse, zeros = model(), model(), model()
        dense["accessors"][0]["count"] = 10**9
        self.refuses("dense.gltf", dense, "/accessors/0/count: 1000000000 elements end")
        place = {"bufferView": 0, "componentType": 5125}
        sparse["accessors"][0]["sparse"] = {"count": 10**9, "indices": place, "values": place}
        self.refuses("sparse.gltf", sparse, "/accessors/0/sparse/count: 1000000000 elements end")
        zeros["accessors"][0] = {**ZEROS, "count": 10**9}
        self.refuses("zeros.gltf", zeros, "too many elements for an accessor without")

        packed = {"buffer": 0, "byteLength": 72, "byteStride": 12, "count": 10**9, "mode": "ATTRIBUTES"}
        view = {"buffer": 0, "byteLength": 72, "extensions": {"EXT_meshopt_compression": packed}}
        self.refuses("meshopt.gltf", model(bufferViews=[view]), "cannot come from 72 bytes")

        many = b"\x80\x80\x80\x10"  # 2^25
        streams = {
            "points": b"\2\3\0\0\0\0" + struct.pack("<I", 1 << 25),
            "sequential": b"\2\2\1\0\0\0" + 2 * many,
            "edgebreaker": b"\2\2\1\1\0\0\0" + 2 * many,
        }
        extension = {"KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}}
        for name, stream in streams.items():
            document = model(
                buffers=[{"uri": data_uri(b"DRACO" + stream.ljust(59, b"\0"))}],
                bufferViews=[{"buffer": 1, "byteLength": 64}],
                meshes=mesh_of([{"attributes": {"POSITION": 0}, "extensions": extension}]),
            )
            self.refuses(f"draco_{name}.gltf", document, "33554432 vertices cannot come from 64 bytes")

        array = '<library_geometries><geometry id="g"><mesh><source id="p"><float_array count="2000000000">'
        self.refuses("count.dae", collada("", array), "more than the file holds")
        self.refuses("text.fbx", "Vertices: *2000000000 {\na: 0\n}", "more than the file holds")
        doubles = b"d" + struct.pack("<III", 1 << 28, 1, 8) + bytes(8)
        self.refuses("binary.fbx", binary_fbx([(b"Vertices", [doubles])]), "more than the file holds")

    def test_a_picture_promises_more_than_its_file_holds(self):
        def refuses(name, content, message):
            self.refuses(name, content, message, "diff {0} {0}")

        refuses("wide.png", png(SIDE + 1, 1), "a side must be from 1 to 16384")
        refuses("short.png", png(SIDE, SIDE, rows=1), "too short for its size")
        refuses("long.png", png(8, 8, rows=1 << 26), "far more data than its size needs")
        refuses("a.hdr", f"#?\n\n-Y {SIDE} +X {SIDE}\n", "cut short")
        header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({SIDE}, {SIDE}, 4)}}".encode()
        refuses("a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header, "cut short")
        jpeg = io.BytesIO()
        Image.new("RGB", (17, 17)).save(jpeg, "JPEG")
        small, large = (struct.pack(">BHH", 8, side, side) for side in (17, SIDE))
        refuses("a.jpg", jpeg.getvalue().replace(small, large), "too short for its size")
        self.run_program("render card.gltf --size 17x17 --mode raster --device cpu -o small.exr")
        small, large = (struct.pack("<4i", 0, 0, side - 1, side - 1) for side in (17, SIDE))
        refuses(
            "a.exr", (self.folder / "small.exr").read_bytes().replace(small, large), "too short for its size"
        )

    def test_many_references_multiply_one_buffer(self):
        too_large = "its meshes and animations would take"
        primitives = [{"attributes": {"POSITION": 1 + i}} for i in range(1000)]
        self.refuses("accessors.gltf", model(accessors=1000 * [ZEROS], meshes=mesh_of(primitives)), too_large)

        morphed = {"attributes": {"POSITION": 1}, "targets": 1000 * [{"POSITION": 1}]}
        document = model(accessors=[ZEROS], meshes=mesh_of([morphed], weights=1000 * [1]))
        self.refuses("targets.gltf", document, too_large)

        nodes = 1000 * [{"mesh": 0, "skin": 0}]
        document = model(
            accessors=[ZEROS], meshes=mesh_of(primitives[:1]), nodes=nodes, skins=[{"joints": [0]}]
        )
        self.refuses("skins.gltf", document, too_large)

        channels = 1000 * [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]
        animation = {"channels": channels, "samplers": [{"input": 2, "output": 1}]}
        document = model(accessors=[ZEROS, {**ZEROS, "type": "SCALAR"}], animations=[animation])
        self.refuses("channels.gltf", document, too_large, "render {} --time 0 --device cpu -o a.png")

        packed = {"buffer": 1, "byteLength": 1 << 16, "byteStride": 4, "count": 1 << 20, "mode": "ATTRIBUTES"}
        views = 2000 * [{"extensions": {"EXT_meshopt_compression": packed}}]
        self.refuses(
            "views.gltf", model(buffers=[{"uri": data_uri(bytes(1 << 16))}], bufferViews=views), too_large
        )

        instanced = {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}}
        self.refuses(
            "instances.gltf", model(accessors=[ZEROS], nodes=5 * [instanced]), "the limit is 16777216"
        )
        parts = mesh_of(10000 * [{"attributes": {"POSITION": 0}}])
        self.refuses(
            "parts.gltf", model(meshes=parts, nodes=10000 * [{"mesh": 0}]), "has 100000000 primitives"
        )
        document = model(accessors=[ZEROS], meshes=mesh_of(primitives[:1]), nodes=10000 * [{"mesh": 0}])
        self.refuses("triangles.gltf", document, "the limit is 4294967294")

        document = model(
            accessors=[ZEROS, {**ZEROS, "type": "VEC2"}],
            images=[{"uri": data_uri(png(1, 1))}],
            textures=[{"source": 0}],
            materials=[
                {"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": i}}}}
                for i in range(1000)
            ],
            meshes=mesh_of(
                [
                    {"attributes": {"POSITION": 1, "NORMAL": 1, "TEXCOORD_0": 2}, "material": i}
                    for i in range(1000)
                ]
            ),
        )
        self.refuses("tangents.gltf", document, "its tangents would take")

    def test_small_pictures_decode_to_too_much(self):
        vast = png(SIDE, SIDE)
        self.refuses("pictures.gltf", textured(8 * [data_uri(vast)]), "its textures would take 8.0 GiB")

        def refuses_obj(name, maps, message):
            self.put("a.mtl", "".join(f"newmtl m{i}\n{lines}\n" for i, lines in enumerate(maps)))
            faces = "".join(f"usemtl m{i}\nf 1/1 2/1 3/1\n" for i in range(len(maps)))
            self.refuses(name, "mtllib a.mtl\n" + TRIANGLE_OBJ + faces, message)

        refuses_obj(
            "pictures.obj", [f"map_Kd {self.put(f'{i}.png', vast)}" for i in range(8)], "take 8.0 GiB"
        )
        self.put("wide.png", png(SIDE, 1))
        pairs = [f"map_Kd wide.png\nmap_d {self.put(f'{i}.png', png(1, SIDE))}" for i in range(8)]
        refuses_obj("packed.obj", pairs, "take 8.0 GiB")

        document = textured(1000 * [self.put("gloss.png", png(2048, 2048))])
        for i, material in enumerate(document["materials"]):
            glossy = {"glossinessFactor": i / 1000, "specularGlossinessTexture": {"index": 0}}
            material["extensions"] = {"KHR_materials_pbrSpecularGlossiness": glossy}
        self.refuses("glossiness.gltf", document, "its maps of glossiness would take")

    def test_nodes_form_a_cycle_or_double(self):
        self.refuses("cycle.gltf", model(nodes=[{"children": [1]}, {"children": [0]}]), "its own ancestor")
        nodes = [{"children": [i + 1, i + 1]} for i in range(60)] + [{"mesh": 0}]
        self.refuses("double.gltf", model(nodes=nodes), "already a child")

        def node(number, children):
            instances = "".join(f'<instance_node url="#n{child}"/>' for child in children)
            return f'<node id="n{number}">{instances}</node>'

        self.refuses("cycle.dae", collada(node(0, [1]) + node(1, [0])), "its own ancestor")
        self.refuses("double.dae", collada("".join(node(i, 2 * [i + 1]) for i in range(60))), "is 1048576")
        self.refuses("chain.dae", collada("".join(node(i, [i + 1]) for i in range(50000))), "levels of nodes")

        self.refuses("cycle.fbx", text_fbx([(1, 0), (2, 1), (1, 2)]), "its own ancestor")
        self.refuses("double.fbx", text_fbx([(i + 1, i) for i in range(60) for _ in range(2)]), "is 1048576")
        one, root = (b"L" + struct.pack("<q", number) for number in (1, 0))
        kind = b"S\2\0\0\0OO"
        records = [(b"Model", [one]), (b"C", [kind, one, root]), (b"C", [kind, one, one])]
        self.refuses("binary_cycle.fbx", binary_fbx(records), "its own ancestor")

    def test_scene_files_form_a_cycle_or_double(self):
        def places(*names):
            return "".join(f"[[model]]\npath = '{name}.toml'\n" for name in names)

        box = "[[shape]]\ntype = 'box'\n"
        self.put("back.toml", places("cycle"))
        self.refuses("cycle.toml", places("back"), "would contain itself")
        for i in range(30):
            self.put(f"a{i}.toml", places(f"a{i + 1}", f"a{i + 1}"))
            for kind in "bc":
                self.put(f"{kind}{i}.toml", places(f"b{i + 1}", f"c{i + 1}") if i < 20 else box)
        self.put("a30.toml", box)
        self.refuses("double.toml", places("a0"), "makes more than 16777216")
        self.put("crowd.gltf", model(nodes=1000 * [{"mesh": 0}]))
        self.put("a30.toml", "[[model]]\npath = 'crowd.gltf'")
        self.refuses("crowds.toml", places("a10"), "has 1048576000 objects")
        self.refuses("diamonds.toml", places("b0"), "reads more than 4096 scene files")
        grids = (
            "[[group]]\ngrid.count = [2, 1, 1]\n[[group.shape]]\ntype = 'box'\ngrid.count = [256, 256, 256]"
        )
        self.refuses("grids.toml", grids, "makes more than 16777216")

    def test_noise_textures_are_counted_before_they_are_painted(self):
        noise = "{ color.noise = [0, 1], roughness.noise = [0, 1] }"
        named = "[material]\n" + "".join(f"m{i} = {noise}\n" for i in range(2049))
        shapes = 1025 * f"[[shape]]\ntype = 'box'\nmaterial = {noise}\n"
        self.refuses("named.toml", named, "more than 4096 noise textures")
        self.put("part.toml", shapes)
        self.refuses("both.toml", shapes + "[[model]]\npath = 'part.toml'", "more than 4096 noise textures")

    def test_nesting_is_too_deep(self):
        levels = 100000
        self.refuses("deep.gltf", '{"extras": ' + levels * "[" + levels * "]" + "}", "levels of nesting")
        self.refuses("deep.dae", collada(levels * "<node>" + levels * "</node>"), "levels of nesting")
        self.refuses("deep.fbx", levels * "A: {\n" + levels * "}\n", "levels of nesting")
        self.refuses("deep_binary.fbx", binary_fbx(levels * [(b"A", [])]), "levels of nesting")
        self.refuses("deep.toml", "[" + levels * "group." + "shape]", "levels of nesting")
        self.refuses("quoted.toml", levels * "'a,#'." + "a = 1", "levels of nesting")

    def test_corners_may_have_escaped_line_ends_and_notes_may_have_words(self):
        notes = "<geometry><lines><p>0&#10;1&#xD;{}</p></lines><extra><p>Words</p></extra></geometry>"
        notes = f"<library_geometries>{notes}</library_geometries>"
        self.put("a.dae", collada('<node id="n0"/>', notes.format(2)))
        self.run_program("info a.dae")
        self.refuses("b.dae", collada("", notes.format("&#65;")), "must hold whole numbers")

    def test_what_a_node_looks_at_is_not_its_child(self):
        looking = text_fbx([(1, 0), (2, 1)]).removesuffix("}\n") + 'C: "OP",1,2,"LookAtProperty"\n}\n'
        self.run_program(f"info {self.put('look.fbx', looking)}")
        self.refuses("nameless.fbx", looking.replace("LookAtProperty", ""), "its own ancestor")

    def test_brackets_in_text_and_long_lists_are_no_nesting(self):
        self.put("a.gltf", model(extras=['\\"' + 2000 * "[", "\\", 2000 * "{"]))
        dots = 100 * "."
        positions = ", ".join(99 * ["[0.5, 0.5, 0.5]"])
        shape = f"[[shape]]\ntype = 'triangles'\nname = '''it's\n{dots}'''\npositions = [{positions}]\n"
        self.put("a.toml", f"# {dots}\n{shape}[[model]]\npath = 'a.gltf'")
        self.run_program("info a.toml")
