"""Generates decoder test cases with the BBC's vc2_conformance."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import vc2_conformance_data
from formats import Format, Wavelet
from vc2_conformance import file_format
from vc2_conformance.codec_features import CodecFeatures
from vc2_conformance.pseudocode.video_parameters import set_source_defaults
from vc2_conformance.scripts.vc2_test_case_generator.cli import (
    output_decoder_test_cases,
)
from vc2_conformance.test_cases import DECODER_TEST_CASE_GENERATOR_REGISTRY
from vc2_data_tables import (
    LIFTING_FILTERS,
    BaseVideoFormats,
    ColorDifferenceSamplingFormats,
    Levels,
    PictureCodingModes,
    PresetColorMatrices,
    Profiles,
    SourceSamplingModes,
    WaveletFilters,
)

PHOTOGRAPH_STEP = 16
COMPRESSION = 2


def prepare_generator(cache: Path) -> None:
    """Mends the generator's tables, and spares it most of its work."""
    # It would warn of each test pattern that is too large for a small format.
    logging.getLogger("vc2_bit_widths").setLevel(logging.ERROR)

    # The standard's filter is symmetric, but the table has -10 for one tap.
    taps = LIFTING_FILTERS[Wavelet.FIDELITY].stages[0].taps
    taps[1] = taps[-2]

    photographs = vc2_conformance_data.NATURAL_PICTURES_FILENAMES
    photographs[:] = [str(shrink(Path(each), cache)) for each in photographs]


def shrink(photograph: Path, directory: Path) -> Path:
    """The generator would take gigabytes to read a 12-megapixel original."""
    with photograph.with_suffix(".json").open("rb") as file:
        video, mode, _ = file_format.read_metadata(file)
    shape = (3, video["frame_height"], video["frame_width"])
    planes = np.memmap(photograph, "<u2", "r", shape=shape)[
        :, ::PHOTOGRAPH_STEP, ::PHOTOGRAPH_STEP
    ]
    _, video["frame_height"], video["frame_width"] = planes.shape

    small = directory / photograph.name
    picture = dict(zip(("Y", "C1", "C2"), planes.tolist(), strict=True), pic_num=0)
    file_format.write(picture, video, mode, str(small))
    return small


def video_parameters(form: Format) -> Any:
    video = set_source_defaults(BaseVideoFormats.hd1080p_50)
    video.update(
        frame_width=form.width,
        frame_height=form.height,
        clean_width=form.width,
        clean_height=form.height,
        color_diff_format_index=ColorDifferenceSamplingFormats(form.chroma),
        source_sampling=SourceSamplingModes(form.fields),
        top_field_first=form.top_field_first,
        # Some cases last a second.
        frame_rate_numer=2,
        frame_rate_denom=1,
        luma_offset=0,
        luma_excursion=2**form.bits - 1,
        color_diff_offset=0 if form.rgb else 2 ** (form.bits - 1),
        color_diff_excursion=2**form.bits - 1,
    )
    if form.rgb:
        video["color_matrix_index"] = PresetColorMatrices.rgb
    return video


def codec_features(form: Format) -> Any:
    across, down = form.chroma_step
    luma_samples = form.width * form.picture_height
    raw_bytes = (luma_samples + 2 * luma_samples // (across * down)) * form.bits // 8
    return CodecFeatures(
        name=form.name,
        level=Levels.unconstrained,
        profile=Profiles.low_delay if form.low_delay else Profiles.high_quality,
        picture_coding_mode=PictureCodingModes(form.fields),
        video_parameters=video_parameters(form),
        wavelet_index=WaveletFilters(form.wavelet),
        wavelet_index_ho=WaveletFilters(
            form.wavelet if form.horizontal_wavelet is None else form.horizontal_wavelet
        ),
        dwt_depth=form.depth,
        dwt_depth_ho=form.horizontal_depth,
        slices_x=form.slices[0],
        slices_y=form.slices[1],
        fragment_slice_count=form.slices_per_fragment,
        lossless=form.lossless,
        picture_bytes=None if form.lossless else raw_bytes // COMPRESSION,
        quantization_matrix=None,
    )


def pictures_of(stream: Path) -> list[Path]:
    """What the stream must decode to, in order."""
    answers = stream.with_name(f"{stream.stem}_expected")
    count = len(list(answers.glob("*.raw")))
    return [answers / f"picture_{number}.raw" for number in range(count)]


def cases_for(form: Format, cache: Path) -> list[Path]:
    """The streams of a format, which are generated unless they are cached."""
    script = Path(__file__)
    recipe = repr(form) + script.read_text()
    recipe += script.with_name("requirements.txt").read_text()
    directory = cache / form.name / hashlib.sha256(recipe.encode()).hexdigest()[:8]

    if not directory.exists():
        shutil.rmtree(directory.parent, ignore_errors=True)
        unfinished = directory.with_name("unfinished")
        features = codec_features(form)
        registry = DECODER_TEST_CASE_GENERATOR_REGISTRY
        for generator in registry.iter_independent_generators(features):
            if form.wants(generator.args[0].__name__):
                output_decoder_test_cases(str(unfinished), features, generator)
        unfinished.rename(directory)
    # A signal range case has no picture if none of its patterns fits.
    streams = sorted(directory.glob("*.vc2"))
    return [stream for stream in streams if pictures_of(stream)]
