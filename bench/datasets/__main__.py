"""Prints how fast `twinlight batch` makes datasets, beside pyrender and Blender Cycles on a CPU."""

import argparse
import importlib.util
import os
from pathlib import Path

from .contest import Contest
from .generated import generated_assets

VIEWS = 150
# trimesh, which loads for pyrender, leaves out what these extensions hold.
PACKED = (b"EXT_meshopt_compression", b"KHR_draco_mesh_compression", b"EXT_mesh_gpu_instancing")
TRACED = ("WaterBottle", "SheenChair", "CesiumMilkTruck")


def print_rates(contest: Contest, device: str, sets: dict[str, list[Path]]) -> None:
    print(
        f"## Datasets: {device}\n\n| Assets | Mode | Images | Seconds | Images a second |"
        "\n|---|---|--:|--:|--:|"
    )
    for name, models in sets.items():
        for mode in ("raster", "path"):
            views = 2 if (device, mode) == ("cpu", "path") else VIEWS
            images, seconds = (
                views * len(models),
                contest.batch(models, f"--device={device} --mode={mode} --views={views}"),
            )
            print(f"| {name} | `{mode}` | {images} | {seconds:.1f} | {images / seconds:.2f} |", flush=True)
    print()


def print_match(work: str, images: int, own: float, peer: str, others: float) -> None:
    print(
        f"| {work} | {images / own:.2f} | {peer} | {images / others:.2f} | {others / own:.1f}x |", flush=True
    )


def match_pyrender(contest: Contest, name: str, models: list[Path], views: int) -> None:
    plain = contest.suit_pyrender(
        [model for model in models if not any(word in model.read_bytes() for word in PACKED)]
    )
    own = contest.batch(plain, f"--device=cpu --mode=raster --views={views}")
    print_match(
        f"{len(plain)} {name}, `raster`", len(plain) * views, own, "pyrender", contest.pyrender(plain)
    )


def match_cycles(contest: Contest, models: list[Path], denoisers: list[str], views: int) -> None:
    error = contest.own_error(models, 1)
    counts = {denoiser: contest.samples_for_cycles(models, denoiser, error) for denoiser in denoisers}
    own = contest.batch(models, f"--device=cpu --views={views}")
    for denoiser, samples in counts.items():
        peer = f"Cycles, {samples} samples, denoiser {denoiser}"
        print_match(
            f"{len(models)} glTF samples, `path`",
            len(models) * views,
            own,
            peer,
            contest.cycles(models, samples, denoiser),
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run datasets", description=__doc__)
    add = parser.add_argument
    add("--twinlight", type=Path, default="build/twinlight", help="the program (default: %(default)s)")
    add(
        "--results",
        type=Path,
        default="build-peers/datasets",
        help="where all is written (default: %(default)s)",
    )
    add("--devices", nargs="*", default=["cpu"], help="bench/run gives those that can be used")
    add("--peers", nargs="*", default=["pyrender", "bpy"], choices=["pyrender", "bpy"])
    add(
        "--denoisers",
        nargs="+",
        default=["high", "fast"],
        choices=["off", "fast", "balanced", "high"],
        help="of Cycles",
    )
    add("--generated", type=int, default=16, help="how many assets to generate (default: %(default)s)")
    add("--peer-views", type=int, default=VIEWS, help="beside pyrender; a tenth as many beside Cycles")
    arguments = parser.parse_args()

    contest = Contest(arguments.twinlight, arguments.results)
    generated = generated_assets(arguments.results / "generated", arguments.generated)
    folder = Path(os.environ["TWINLIGHT_DATA"]) / "gltf"
    samples = [model for model in sorted(folder.glob("*.glb")) if contest.loads(model)]
    for device in arguments.devices:
        times = 1 if device == "cpu" else 3
        print_rates(
            contest,
            device,
            {
                f"{len(samples)} glTF samples": samples * times,
                f"{len(generated)} generated": generated * times,
            },
        )

    peers = [name for name in arguments.peers if importlib.util.find_spec(name)]
    if peers:
        print(
            "## Datasets on the CPU, in images a second\n\n| Work | twinlight | Peer | | Ratio |"
            "\n|---|--:|---|--:|--:|"
        )
    if "pyrender" in peers:
        match_pyrender(contest, "glTF samples", samples, arguments.peer_views)
        match_pyrender(contest, "generated", generated[:2], arguments.peer_views)
    if "bpy" in peers:
        match_cycles(
            contest,
            [folder / f"{name}.glb" for name in TRACED],
            arguments.denoisers,
            max(arguments.peer_views // 10, 1),
        )


if __name__ == "__main__":
    main()
