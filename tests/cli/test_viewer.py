"""Drives the real window. TWINLIGHT_TEST_DISPLAY names a display to use in place of a new one."""

import os
import time

import numpy as np
from support import ProgramTest, card, devices, gltf
from window import Window, set_dots_per_inch, virtual_display

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

# The card covers the columns from 240 to 400, and the rows from 160 to 320.
VIEW = "--size 640x480 --eye 0,0,3 --target 0,0,0 --fov-y 90"


def card_scene(color):
    return f"""version = 1
[render]
tonemap = "none"
[[shape]]
name = "card"
type = "triangles"
positions = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]]
material = "paint"
[material.paint]
unlit = true
color = {[channel / 255 for channel in color]}
"""


def covered(picture, color):
    return (picture == color).all(axis=2)


def has_box(color, *box):
    """Left, top, right and bottom, to a pixel."""

    def condition(picture):
        rows, columns = covered(picture, color).nonzero()
        if not len(rows):
            return False
        return np.allclose((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), box, atol=1)

    return condition


class ViewerTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.display = os.environ.get("TWINLIGHT_TEST_DISPLAY") or cls.enterClassContext(virtual_display())

    def open(self, arguments):
        """Without the panel and the overlay."""
        window = self.enterContext(Window(self.display, self.folder, arguments))
        window.wait_for_title(", ")
        window.xdotool("key Tab key z")
        return window

    def open_card(self, arguments=""):
        (self.folder / "card.toml").write_text(card_scene(RED))
        window = self.open(f"card.toml {VIEW} {arguments}")
        window.wait_for_picture(has_box(RED, 240, 160, 400, 320), "the card")
        return window

    def test_pan_zoom_and_resize(self):
        window = self.open_card()
        window.drag("320 240", "360 220", button=2)
        window.wait_for_picture(has_box(RED, 280, 140, 440, 300), "a pan")
        window.xdotool("mousemove 280 140 click 4")
        window.wait_for_picture(has_box(RED, 280, 140, 464, 324), "a zoom about the corner")
        window.xdotool(f"windowsize {window.id} 960 720")
        window.wait_for_picture(has_box(RED, 420, 210, 696, 486), "the same view, larger")
        window.xdotool("key Escape")
        self.assertEqual(window.process.wait(60), 0)

    def test_orbit_fly_and_reframe(self):
        window = self.open_card()
        # At 60 degrees, the near edge is at x = -0.5 and a depth of 3 - 0.866.
        window.drag("100 100", "260 100")
        window.wait_for_picture(has_box(RED, 264, 128, 351, 352), "a sixth of a turn")
        window.xdotool("key 1")
        window.wait_for_picture(has_box(RED, 240, 160, 400, 320), "the front")
        window.xdotool("keydown s")
        window.wait_for_picture(lambda picture: covered(picture, RED).sum() < 80 * 80, "flying back")
        window.xdotool("keyup s key r")
        window.wait_for_picture(lambda picture: covered(picture, RED).sum() > 120 * 120, "reframing")

    def test_clicks_name_things_and_set_the_pivot(self):
        window = self.open_card()
        window.xdotool("mousemove 250 170 click 1")
        window.wait_for_text('object 1 "card", material 1 "paint"')
        window.xdotool("mousemove 359 199 click --repeat 2 --delay 20 1")
        window.wait_for_text("turning about 0.49375,0.50625,")

    def test_the_copied_camera_is_scene_file_text(self):
        window = self.open_card()
        window.drag("320 240", "400 240", button=2)
        window.xdotool("key c")
        window.wait_for_text("[camera]")
        text = window.tool("xclip -out -selection clipboard")
        (self.folder / "copy.toml").write_text(card_scene(RED) + text)
        self.run_program("render copy.toml --size 640x480 --mode raster -o copy.png")
        self.assertTrue(has_box(RED, 320, 160, 480, 320)(self.read("copy.png")[..., :3]))

    def test_reloading_survives_a_broken_file_and_renames(self):
        window, scene = self.open_card(), self.folder / "card.toml"
        window.drag("320 240", "360 240", button=2)
        box = (280, 160, 440, 320)
        window.wait_for_picture(has_box(RED, *box), "a pan")
        scene.write_text(card_scene(GREEN)[:-6])
        window.wait_for_title("error")
        window.wait_for_text("card.toml:11:")
        window.wait_for_picture(has_box(RED, *box), "the last good picture")
        for color in (GREEN, BLUE):
            (self.folder / "new").write_text(card_scene(color))
            (self.folder / "new").replace(scene)
            window.wait_for_picture(has_box(color, *box), color)

    def test_dropping_a_scene_and_an_environment_opens_them(self):
        window = self.open_card()
        (self.folder / "grün 1.toml").write_text(card_scene(GREEN))
        window.drop(self.folder / "grün 1.toml")
        window.wait_for_picture(lambda picture: covered(picture, GREEN).any(), "the dropped scene")
        (self.folder / "sky.hdr").write_bytes(
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([0, 0, 128, 129]) * 8
        )
        window.drop(self.folder / "sky.hdr")
        window.wait_for_picture(
            lambda picture: covered(picture, BLUE).any() and covered(picture, GREEN).any(), "the dropped sky"
        )

    def test_a_dense_screen_gets_twice_the_pixels(self):
        display = self.enterContext(virtual_display())
        set_dots_per_inch(display, 192)
        (self.folder / "card.toml").write_text(card_scene(RED))
        window = self.enterContext(Window(display, self.folder, f"card.toml {VIEW} --size 480x360"))
        window.wait_for_title(", ")
        window.xdotool("key Tab key z")
        window.wait_for_picture(has_box(RED, 360, 240, 600, 480), "the card")
        window.drag("480 360", "520 340", button=2)
        window.wait_for_picture(has_box(RED, 400, 220, 640, 460), "a pan that follows the cursor")

    def test_keys_switch_mode_and_pass_and_show_help(self):
        window = self.open_card("--spp 2")
        for key, title in (("m", "hybrid, color"), ("m", "path, color"), ("p", "path, albedo")):
            window.xdotool(f"key {key}")
            window.wait_for_title(title)
        window.xdotool("key shift+p")
        window.wait_for_title("path, color")
        window.wait_for_title("finished")
        before = window.wait_for_picture(has_box(RED, 240, 160, 400, 320), "the card again")
        window.xdotool("key h")
        window.wait_for_picture(lambda picture: (picture != before).mean() > 0.2, "the list of keys")

    def test_the_window_and_its_saved_picture_equal_a_render(self):
        self.write("lit.gltf", gltf(card(z=0) + card(z=0.5, half=0.3)))
        for device in devices():
            for mode in ("raster", "hybrid", "path"):
                options = (
                    f"lit.gltf --size 320x240 --spp 4 --background '#204060' --device {device} --mode {mode}"
                )
                with self.subTest(options):
                    self.run_program(f"render {options} -o headless.png")
                    expected = self.read("headless.png")[..., :3]
                    window = self.open(options)
                    try:
                        window.wait_for_title("finished")
                        window.wait_for_picture(lambda shown, e=expected: (shown == e).all(), "that picture")
                        window.xdotool("key F12")
                        window.wait_for_text("wrote twinlight-0001.png")
                        self.assertTrue((self.read("twinlight-0001.png")[..., :3] == expected).all())
                        (self.folder / "twinlight-0001.png").unlink()
                    finally:
                        window.__exit__()

    def test_input_does_not_wait_for_a_slow_picture(self):
        (self.folder / "card.toml").write_text(card_scene(RED))
        for mode in ("path", "raster"):
            window = self.open(f"card.toml {VIEW} --mode {mode} --spp 65536 --device cpu")
            time.sleep(0.3)
            window.drag("320 240", "400 240", button=2)
            window.wait_for_picture(lambda picture: covered(picture, RED)[240, 470], "a pan")
            window.xdotool("key Escape")
            self.assertEqual(window.process.wait(30), 0)

    def test_intrinsics_are_in_pixels_of_the_files_own_size(self):
        camera = "[camera]\neye = [0, 0, 3]\ntarget = [0, 0, 0]\nintrinsics = [120, 120, 159.5, 119.5]\n"
        text = card_scene(RED).replace("[render]", "[render]\nsize = [320, 240]") + camera
        (self.folder / "card.toml").write_text(text)
        self.open("card.toml").wait_for_picture(has_box(RED, 520, 240, 760, 480), "the card in the middle")

    def test_the_panel_changes_the_exposure_of_a_finished_picture(self):
        window = self.open(f"card.gltf {VIEW} --mode path --spp 2 --env 1,1,1 --tonemap none")
        window.wait_for_picture(lambda picture: abs(picture[240, 320, 0] - 188) < 3, "half of white")
        window.wait_for_title("finished")
        window.xdotool("key Tab")
        window.wait_for_picture(lambda picture: len(np.unique(picture[:100, :100])) > 9, "the panel")
        window.xdotool("mousemove 62 120 sleep 0.2 mousedown 1 sleep 0.2 mouseup 1")
        window.wait_for_picture(lambda picture: 70 < picture[240, 320, 0] < 110, "about two stops less")
        window.wait_for_title("finished")

    def test_a_finished_picture_lets_the_threads_sleep(self):
        window = self.open_card("--mode path --spp 4 --device cpu")
        window.wait_for_title("finished")

        def is_asleep():
            before = window.cpu_ticks()
            time.sleep(0.5)
            return window.cpu_ticks() == before

        window.wait_for(is_asleep, "rest")

    def test_without_a_display_it_suggests_render(self):
        nothing = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
        self.assert_fails("view card.gltf", 3, "twinlight render card.gltf", nothing)

    def test_an_input_that_cannot_be_read_is_an_error(self):
        self.assert_fails("view nothing.glb", 1, "nothing.glb", {"DISPLAY": self.display})
