"""A viewer on a display of the tests' own, with a hand on the mouse and the keys."""

import contextlib
import os
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol import event


@contextlib.contextmanager
def virtual_display():
    """Gives its name. Xvfb finds a free number, and prints it when it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def set_dots_per_inch(display, dots):
    """As a desktop tells its programs."""
    with contextlib.closing(Display(display)) as server:
        server.screen().root.change_property(
            Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, f"Xft.dpi: {dots}\n".encode()
        )
        server.sync()


class Window:
    def __init__(self, display, folder, arguments):
        self.variables = {**os.environ, "DISPLAY": display}
        self.log = folder / "viewer.log"
        with self.log.open("w") as log:
            command = ["twinlight", "view", *shlex.split(arguments)]
            self.process = subprocess.Popen(command, cwd=folder, env=self.variables, stdout=log, stderr=log)

    def __enter__(self):
        try:
            self.id = self.wait_for(
                lambda: self.xdotool("search --onlyvisible --name twinlight$"), "a window"
            )
        except AssertionError:
            self.__exit__()
            raise
        self.xdotool(f"windowmove --sync {self.id} 0 0")
        self.xdotool(f"windowfocus --sync {self.id}")
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def tool(self, command):
        result = subprocess.run(
            command.split(), env=self.variables, capture_output=True, text=True, timeout=60
        )
        return result.stdout.strip()

    def xdotool(self, arguments):
        return self.tool(f"xdotool {arguments}")

    def wait_for(self, condition, what):
        deadline = time.monotonic() + 30
        while not (result := condition()):
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise AssertionError(f"waited in vain for {what}\n{self.log.read_text()}")
            time.sleep(0.03)
        return result

    def wait_for_title(self, part):
        self.wait_for(lambda: part in self.xdotool(f"getwindowname {self.id}"), f"{part!r} in the title")

    def wait_for_text(self, part):
        self.wait_for(lambda: part in self.log.read_text(), repr(part))

    def wait_for_picture(self, condition, what):
        """Gives the first screenshot that meets the condition."""
        return self.wait_for(lambda: condition(picture := self.picture()) and [picture], what)[0]

    def picture(self):
        fields = dict(
            line.split("=") for line in self.xdotool(f"getwindowgeometry --shell {self.id}").split()
        )
        screen = np.array(ImageGrab.grab(xdisplay=self.variables["DISPLAY"]))
        return screen[: int(fields["HEIGHT"]), : int(fields["WIDTH"]), :3].astype(int)

    def drag(self, start, end, button=1):
        self.xdotool(f"mousemove {start} mousedown {button} mousemove {end} mouseup {button}")

    def drop(self, path):
        """As a file manager does, by version 5 of the XDND protocol."""
        with contextlib.closing(Display(self.variables["DISPLAY"])) as server:
            atom = server.get_atom
            source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
            source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
            target = server.create_resource_object("window", int(self.id))
            for kind, data in (
                ("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                ("XdndPosition", [0, 100 << 16 | 100, X.CurrentTime, atom("XdndActionCopy")]),
                ("XdndDrop", [0, X.CurrentTime, 0, 0]),
            ):
                target.send_event(
                    event.ClientMessage(window=target, client_type=atom(kind), data=(32, [source.id, *data]))
                )

            def next_request():
                return (
                    server.pending_events()
                    and (one := server.next_event()).type == X.SelectionRequest
                    and one
                )

            request = self.wait_for(next_request, "a request for the dropped file")
            target.change_property(request.property, request.target, 8, f"{path.as_uri()}\r\n".encode())
            fields = {
                name: getattr(request, name)
                for name in ("time", "requestor", "selection", "target", "property")
            }
            target.send_event(event.SelectionNotify(**fields))
            self.wait_for(
                lambda: server.pending_events() and server.next_event().client_type == atom("XdndFinished"),
                "the end of the drop",
            )

    def cpu_ticks(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return int(fields[13]) + int(fields[14])
