"""Checks the plugin against the BBC's decoder test cases."""

import argparse
import os
import shlex
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from formats import FULL, QUICK, Format
from generate import cases_for, pictures_of, prepare_generator
from numpy.typing import NDArray

ROUTES = (("vc2dec",), ("vc2entropydec", "vc2wavelet"))
GSTREAMER_DEPTHS = (8, 10, 12, 16)
GSTREAMER_ROW_ALIGNMENT = 4
TIMEOUT_SECONDS = 120

Plane = NDArray[np.integer[Any]]


def read_planes(form: Format, picture: Path) -> list[Plane]:
    samples = np.fromfile(picture, "u1" if form.bits <= 8 else "<u2")
    luma, chroma = np.split(samples, [form.width * form.picture_height])
    chroma_width = form.width // form.chroma_step[0]
    return [luma.reshape(-1, form.width), *chroma.reshape(2, -1, chroma_width)]


def weave(form: Format, first: Plane, second: Plane) -> Plane:
    fields = (first, second) if form.top_field_first else (second, first)
    return np.stack(fields, axis=1).reshape(-1, first.shape[1])


def widen(form: Format, planes: list[Plane]) -> list[Plane]:
    """The planes of the narrowest GStreamer format that holds them."""
    depth = min(each for each in GSTREAMER_DEPTHS if each >= form.bits)
    if depth == 16:
        across, down = form.chroma_step
        planes[1:] = [each.repeat(down, 0).repeat(across, 1) for each in planes[1:]]
    return [plane << (depth - form.bits) for plane in planes]


def expected_planes(form: Format, stream: Path) -> list[Plane]:
    """Every plane of every frame."""
    frames = [read_planes(form, picture) for picture in pictures_of(stream)]
    if form.fields:
        frames = [
            [weave(form, *pair) for pair in zip(first, second, strict=True)]
            for first, second in zip(frames[::2], frames[1::2], strict=True)
        ]
    return [plane for frame in frames for plane in widen(form, frame)]


def compare(video: bytes, planes: list[Plane]) -> str | None:
    """Says what is wrong with the video, if anything."""
    start = 0
    for index, plane in enumerate(planes):
        for y, row in enumerate(plane):
            if not video.startswith(row.tobytes(), start):
                return f"frame {index // 3}, component {index % 3}, row {y} differs"
            start += row.nbytes + -row.nbytes % GSTREAMER_ROW_ALIGNMENT
    return None if start == len(video) else f"{len(video)} bytes, not {start}"


def play(stream: Path, elements: list[str], planes: list[Plane]) -> str | None:
    """Says what went wrong, if anything."""
    with TemporaryDirectory() as directory:
        video = Path(directory, "video.raw")
        pipeline = [f'filesrc location="{stream}"', "vc2parse", *elements]
        pipeline += ["video/x-raw", f'filesink location="{video}"']
        try:
            subprocess.run(
                ["gst-launch-1.0", "-q", *shlex.split(" ! ".join(pipeline))],
                capture_output=True,
                check=True,
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.CalledProcessError as error:
            return f"exit status {error.returncode}: {error.stderr.decode()}"
        except subprocess.TimeoutExpired:
            return "timed out"
        return compare(video.read_bytes(), planes)


def check_format(cache: Path, backend: str, form: Format) -> list[bool]:
    """Whether each stream passes by each route."""
    results = []
    for stream in cases_for(form, cache):
        planes = expected_planes(form, stream)
        for route in ROUTES:
            fault = play(stream, [f"{e} backend={backend}" for e in route], planes)
            if fault:
                print(f"FAIL {stream} through {' ! '.join(route)}: {fault}")
            results.append(fault is None)
    print(f"{form.name}: {sum(results)} of {len(results)}", flush=True)
    # A format without cases is a mistake in the table.
    return results or [False]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="where test cases are kept")
    parser.add_argument("--quick", action="store_true", help="only a few formats")
    parser.add_argument("--backend", default="auto", choices=("auto", "cpu", "cuda"))
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    options.cache.mkdir(parents=True, exist_ok=True)
    prepare_generator(options.cache)
    check = partial(check_format, options.cache, options.backend)
    # Forked workers inherit the prepared generator.
    with ProcessPoolExecutor(options.jobs, get_context("fork")) as pool:
        formats = pool.map(check, QUICK if options.quick else FULL)
        results = [result for each in formats for result in each]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
