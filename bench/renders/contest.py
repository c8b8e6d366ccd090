"""Measures each renderer on one workload and one device."""

import dataclasses
import functools
import json
import sys
from pathlib import Path

from .measurement import Measurement, at_error, error_and_mean
from .timing import CLOCKS, Seconds, difference, least, run, timed
from .workloads import WORKLOADS


@dataclasses.dataclass(frozen=True)
class Contest:
    name: str  # of the workload
    device: str
    data: Path
    results: Path  # keeps a picture from each renderer, and the peers' figures

    def result_file(self, ending: str) -> Path:
        (self.results / self.device).mkdir(parents=True, exist_ok=True)
        return self.results / self.device / f"{self.name}-{ending}"


class Peer:
    def __init__(self, contest: Contest, name: str) -> None:
        self.contest, self.name = contest, name
        self.workload = workload = WORKLOADS[contest.name]
        self.samples = workload.peer_samples[contest.device]
        self.file = contest.result_file(f"{name}.json")
        self.work = repr(
            (workload.model, workload.frame(Path(), contest.device), self.samples, workload.grey)
        )

    def stored(self) -> tuple[str, Measurement] | None:
        """The peer's full name and its figures, unless the work has changed since."""
        record = json.loads(self.file.read_text()) if self.file.exists() else {}
        return (
            (record["name"], Measurement(**record["measurement"]))
            if record.get("work") == self.work
            else None
        )

    def measure(self, folder: Path) -> tuple[str, Measurement]:
        contest = self.contest
        folder.mkdir()

        def work(step: str, *more: str) -> None:
            run(
                [
                    sys.executable,
                    "-m",
                    "renders.worker",
                    step,
                    self.name,
                    contest.name,
                    contest.data,
                    folder,
                    *more,
                ]
            )

        work("export")
        # The first picture compiles kernels, builds trees and fills caches. Only the second is timed.
        work("render", contest.device, "1", "2")
        report = json.loads((folder / "report.json").read_text())
        process = timed(lambda: work("render", contest.device, "0"))

        preview = contest.result_file(f"{self.name}.png")
        error, mean = error_and_mean(sorted(folder.glob("*.npy")), self.workload.grey, preview)
        measurement = Measurement(self.samples, error, mean, report["times"][-1], process)
        record = {"work": self.work, "name": report["name"], "measurement": dataclasses.asdict(measurement)}
        self.file.write_text(json.dumps(record, indent=1))
        return report["name"], measurement


class Twinlight:
    def __init__(self, contest: Contest, program: Path, folder: Path) -> None:
        self.contest, self.program, self.folder = contest, program, folder
        self.workload = WORKLOADS[contest.name]
        self.model = folder / "model.glb"
        self.workload.read_model(contest.data).write(self.model)
        self.measure = functools.cache(self.measure_anew)

    def call(self, command: str, *options: str) -> str:
        device = self.contest.device
        frame = self.workload.frame(self.contest.data, device)
        return run([self.program, command, self.model, *frame.options(), f"--device={device}", *options])

    def time_process(self, picture: Path, *options: str) -> Seconds:
        return timed(lambda: self.call("render", f"--output={picture}", *options))

    @functools.cached_property
    def loading(self) -> Seconds:
        """Of a process that does everything but trace."""
        picture = self.folder / "empty.npy"
        return least([self.time_process(picture, "--size=1x1", "--spp=1") for _ in range(2)])

    def measure_anew(self, samples: int) -> Measurement:
        files = [self.folder / f"{seed}.npy" for seed in range(2)]
        times = [self.time_process(file, f"--spp={samples}", f"--seed={file.stem}") for file in files]
        process = times[-1]  # as for the peers
        if self.contest.device == "cpu":
            render = difference(process, self.loading)
        else:  # the time to start a GPU varies too much to subtract
            report = json.loads(self.call("bench", f"--spp={samples}", "--repeat=3", "--json"))
            render = dict.fromkeys(CLOCKS, report["runs"][0]["frame_ms"]["median"] / 1000)
        preview = self.contest.result_file(f"twinlight-{samples}.png")
        return Measurement(samples, *error_and_mean(files, self.workload.grey, preview), render, process)

    def match(self, peer: Measurement) -> Measurement:
        """At the peer's error, from the powers of two on either side of it."""
        samples = int(peer.samples)
        while self.measure(samples).error < peer.error and samples > 2:
            samples //= 2
        while self.measure(2 * samples).error > peer.error:
            samples *= 2
        return at_error(peer.error, self.measure(samples), self.measure(2 * samples))
