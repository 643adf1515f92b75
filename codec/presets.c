#include "codec/presets.h"

const Vc2Ratio vc2_frame_rates[VC2_FRAME_RATES] = { { 0, 0 }, { 24000, 1001 },
  { 24, 1 }, { 25, 1 }, { 30000, 1001 }, { 30, 1 }, { 50, 1 }, { 60000, 1001 },
  { 60, 1 }, { 15000, 1001 }, { 25, 2 }, { 48, 1 }, { 48000, 1001 }, { 96, 1 },
  { 100, 1 }, { 120000, 1001 }, { 120, 1 } };

const Vc2Ratio vc2_aspect_ratios[VC2_ASPECT_RATIOS] = { { 0, 0 }, { 1, 1 },
  { 10, 11 }, { 12, 11 }, { 40, 33 }, { 16, 11 }, { 4, 3 } };

const Vc2SignalRange vc2_signal_ranges[VC2_SIGNAL_RANGES] = { { 0, 0, 0, 0 },
  { 0, 255, 128, 255 }, { 16, 219, 128, 224 }, { 64, 876, 512, 896 },
  { 256, 3504, 2048, 3584 }, { 0, 1023, 512, 1023 }, { 0, 4095, 2048, 4095 },
  { 4096, 56064, 32768, 57344 }, { 0, 65535, 32768, 65535 } };

const Vc2Colour vc2_colours[VC2_COLOURS] = { { 0, 0, 0 }, { 1, 1, 0 },
  { 2, 1, 0 }, { 0, 0, 0 }, { 3, 3, 3 }, { 4, 4, 0 }, { 4, 4, 4 },
  { 4, 4, 5 } };

static const struct
{
  int width, height, chroma_format, interlaced, top_field_first;
  int frame_rate, aspect_ratio, side_margin, range, colour;
} base_formats[VC2_BASE_FORMATS] = {
  { 640, 480, VC2_CHROMA_420, 0, 0, 1, 1, 0, 1, 0 },   /* custom */
  { 176, 120, VC2_CHROMA_420, 0, 0, 9, 2, 0, 1, 1 },   /* QSIF525 */
  { 176, 144, VC2_CHROMA_420, 0, 1, 10, 3, 0, 1, 2 },  /* QCIF */
  { 352, 240, VC2_CHROMA_420, 0, 0, 9, 2, 0, 1, 1 },   /* SIF525 */
  { 352, 288, VC2_CHROMA_420, 0, 1, 10, 3, 0, 1, 2 },  /* CIF */
  { 704, 480, VC2_CHROMA_420, 0, 0, 9, 2, 0, 1, 1 },   /* 4SIF525 */
  { 704, 576, VC2_CHROMA_420, 0, 1, 10, 3, 0, 1, 2 },  /* 4CIF */
  { 720, 480, VC2_CHROMA_422, 1, 0, 4, 2, 8, 3, 1 },   /* 480i60 */
  { 720, 576, VC2_CHROMA_422, 1, 1, 3, 3, 8, 3, 2 },   /* 576i50 */
  { 1280, 720, VC2_CHROMA_422, 0, 1, 7, 1, 0, 3, 3 },  /* 720p60 */
  { 1280, 720, VC2_CHROMA_422, 0, 1, 6, 1, 0, 3, 3 },  /* 720p50 */
  { 1920, 1080, VC2_CHROMA_422, 1, 1, 4, 1, 0, 3, 3 }, /* 1080i60 */
  { 1920, 1080, VC2_CHROMA_422, 1, 1, 3, 1, 0, 3, 3 }, /* 1080i50 */
  { 1920, 1080, VC2_CHROMA_422, 0, 1, 7, 1, 0, 3, 3 }, /* 1080p60 */
  { 1920, 1080, VC2_CHROMA_422, 0, 1, 6, 1, 0, 3, 3 }, /* 1080p50 */
  { 2048, 1080, VC2_CHROMA_444, 0, 1, 2, 1, 0, 4, 4 }, /* 2K cinema */
  { 4096, 2160, VC2_CHROMA_444, 0, 1, 2, 1, 0, 4, 4 }, /* 4K cinema */
  { 3840, 2160, VC2_CHROMA_422, 0, 1, 7, 1, 0, 3, 5 }, /* UHD 4K 60 */
  { 3840, 2160, VC2_CHROMA_422, 0, 1, 6, 1, 0, 3, 5 }, /* UHD 4K 50 */
  { 7680, 4320, VC2_CHROMA_422, 0, 1, 7, 1, 0, 3, 5 }, /* UHD 8K 60 */
  { 7680, 4320, VC2_CHROMA_422, 0, 1, 6, 1, 0, 3, 5 }, /* UHD 8K 50 */
  { 1920, 1080, VC2_CHROMA_422, 0, 1, 1, 1, 0, 3, 3 }, /* 1080p24 */
  { 720, 486, VC2_CHROMA_422, 1, 0, 4, 2, 0, 3, 3 },   /* SD Pro486 */
};

void
vc2_sequence_set_base_format (Vc2Sequence *sequence, int index)
{
  const int margin = base_formats[index].side_margin;

  sequence->width = base_formats[index].width;
  sequence->height = base_formats[index].height;
  sequence->chroma_format = base_formats[index].chroma_format;
  sequence->interlaced = base_formats[index].interlaced;
  sequence->top_field_first = base_formats[index].top_field_first;
  sequence->frame_rate = vc2_frame_rates[base_formats[index].frame_rate];
  sequence->pixel_aspect_ratio =
      vc2_aspect_ratios[base_formats[index].aspect_ratio];
  sequence->clean_area = (Vc2Rectangle){ margin, 0,
    sequence->width - 2 * margin, sequence->height };
  sequence->range = vc2_signal_ranges[base_formats[index].range];
  sequence->colour = vc2_colours[base_formats[index].colour];
}
