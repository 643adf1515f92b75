"""The formats for which test cases are generated."""

from dataclasses import dataclass, replace
from enum import IntEnum


class Wavelet(IntEnum):
    DD9_7 = 0
    LEGALL5_3 = 1
    DD13_7 = 2
    HAAR0 = 3
    HAAR1 = 4
    FIDELITY = 5
    DAUB9_7 = 6


class Chroma(IntEnum):
    YUV444 = 0
    YUV422 = 1
    YUV420 = 2


@dataclass(frozen=True)
class Format:
    name: str
    low_delay: bool = False
    wavelet: Wavelet = Wavelet.DD13_7
    horizontal_wavelet: Wavelet | None = None
    depth: int = 2
    horizontal_depth: int = 0
    width: int = 48
    height: int = 24  # even, or GStreamer pads the planes
    chroma: Chroma = Chroma.YUV422
    bits: int = 10
    rgb: bool = False
    fields: bool = False
    top_field_first: bool = True
    slices: tuple[int, int] = (3, 2)
    slices_per_fragment: int = 0
    lossless: bool = False
    # The generator to run alone, for a format too large to run them all.
    only: str | None = None

    @property
    def chroma_step(self) -> tuple[int, int]:
        """Luma samples to each chroma sample, across and down."""
        return (
            1 if self.chroma == Chroma.YUV444 else 2,
            2 if self.chroma == Chroma.YUV420 else 1,
        )

    @property
    def picture_height(self) -> int:
        return self.height // 2 if self.fields else self.height

    def wants(self, generator: str) -> bool:
        # This one fails if there is no transform to stress.
        if generator == "signal_range" and self.depth + self.horizontal_depth == 0:
            return False
        return self.only in (None, generator)


def in_both_profiles(*formats: Format) -> list[Format]:
    return [
        replace(each, name=f"{profile}-{each.name}", low_delay=profile == "ld")
        for each in formats
        for profile in ("hq", "ld")
    ]


def deep_signal_range(wavelet: Wavelet, depth: int, side: int) -> Format:
    """The generator leaves out test patterns that do not fit the picture."""
    return Format(
        f"hq-signal-range-{wavelet.name.lower()}-depth{depth}",
        wavelet=wavelet,
        depth=depth,
        width=side,
        height=side,
        chroma=Chroma.YUV444,
        lossless=True,
        only="signal_range",
    )


QUICK = [
    Format("hq-dd13_7"),
    Format(
        "ld-fields-fragments",
        low_delay=True,
        wavelet=Wavelet.LEGALL5_3,
        chroma=Chroma.YUV420,
        bits=8,
        fields=True,
        slices_per_fragment=4,
    ),
    Format(
        "hq-asymmetric-fidelity",
        wavelet=Wavelet.FIDELITY,
        depth=1,
        horizontal_depth=1,
        bits=12,
    ),
]

FULL = [
    *QUICK,
    *in_both_profiles(
        *(
            Format(f"{wavelet.name.lower()}-420", wavelet=wavelet, chroma=Chroma.YUV420)
            for wavelet in Wavelet
        ),
        Format("depth0", depth=0, bits=8),
        Format(
            "two-wavelets",
            wavelet=Wavelet.HAAR0,
            horizontal_wavelet=Wavelet.LEGALL5_3,
            depth=1,
            horizontal_depth=2,
        ),
        Format("bottom-field-first", depth=1, fields=True, top_field_first=False),
        Format("ragged", width=38, height=22, slices=(5, 4), slices_per_fragment=3),
    ),
    Format("hq-rgb", depth=1, chroma=Chroma.YUV444, rgb=True, lossless=True),
    Format("hq-9-bit", depth=1, bits=9),
    Format("hq-16-bit", wavelet=Wavelet.DAUB9_7, bits=16),
    deep_signal_range(Wavelet.DD13_7, depth=3, side=160),
    deep_signal_range(Wavelet.LEGALL5_3, depth=4, side=128),
]
