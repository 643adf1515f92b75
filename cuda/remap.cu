/* Copies a view to an image: flips, channel maps and changes of layout. */
#include "codec/remap.h"
#include "cuda/planes.cuh"

namespace {

using Bytes = Packed<uint8_t, VECTOR_BYTES>;

constexpr int ROWS_PER_THREAD = 4;
constexpr int TILE = 64;
constexpr int TILE_THREADS = 256;

/* A plane whose rows come from rows, with bytes rearranged in groups of 8. */
struct ShuffledPlane
{
  Vc2Plane to;
  const uint8_t *from; /* the source of the first vector */
  int from_stride, row_bytes;
  bool mirrored;
  uint32_t order[2], keep[2], fill[2];
};

struct Shuffling
{
  ShuffledPlane planes[VC2_MAX_CHANNELS];
};

__global__ void
shuffle_rows (const __grid_constant__ Shuffling job)
{
  const ShuffledPlane &plane = job.planes[blockIdx.z];
  const int x = thread_x () * VECTOR_BYTES;
  const int top = thread_y () * ROWS_PER_THREAD;
  Bytes rows[ROWS_PER_THREAD];

  await_previous_kernel ();
  if (x >= plane.row_bytes || top >= plane.to.height)
    return;

  VC2_UNROLL
  for (int n = 0; n < ROWS_PER_THREAD; n++)
    rows[n].load (plane.from +
            (ptrdiff_t) MIN (top + n, plane.to.height - 1) * plane.from_stride +
            (plane.mirrored ? -x : x),
        VECTOR_BYTES);

  VC2_UNROLL
  for (int n = 0; n < ROWS_PER_THREAD; n++) {
    Bytes moved;

    VC2_UNROLL
    for (int i = 0; i < 4; i++) {
      const int group = i & 2;
      const uint32_t low =
          plane.mirrored ? rows[n].word (2 - group) : rows[n].word (group);
      const uint32_t high =
          plane.mirrored ? rows[n].word (3 - group) : rows[n].word (group + 1);

      moved.word (i) =
          (__byte_perm (low, high, plane.order[i % 2]) & plane.keep[i % 2]) |
          plane.fill[i % 2];
    }
    if (top + n < plane.to.height)
      moved.store (plane_row (plane.to, top + n) + x, plane.row_bytes - x);
  }
}

bool
describe_shuffle (
    ShuffledPlane &plane, const Vc2Shuffle &shuffle, const Vc2Plane &to)
{
  /* Pixels of any size that stay as they are move as bytes. */
  const bool unchanged = shuffle.in_order && shuffle.pixels.step > 0;
  const int size = unchanged ? 1 : shuffle.pixel_bytes;

  plane = {};
  plane.to = to;
  plane.mirrored = shuffle.pixels.step < 0;
  plane.from = shuffle.pixels.data + (plane.mirrored ? size - VECTOR_BYTES : 0);
  plane.from_stride = (int) shuffle.pixels.stride;
  plane.row_bytes = to.width * shuffle.pixel_bytes;
  if (ABS (shuffle.pixels.step) != shuffle.pixel_bytes || 8 % size ||
      !is_aligned<Bytes> (plane.from))
    return false;

  for (int byte = 0; byte < 8; byte++) {
    const int8_t source = shuffle.sources[byte % size];
    const int pixel =
        plane.mirrored ? 8 - size * (byte / size + 1) : size * (byte / size);

    plane.order[byte / 4] |= (pixel + MAX (source, 0)) << (4 * (byte % 4));
    plane.keep[byte / 4] |= (source < 0 ? 0U : 0xffU) << (8 * (byte % 4));
    plane.fill[byte / 4] |= (uint32_t) shuffle.fill[byte % size]
        << (8 * (byte % 4));
  }
  return true;
}

/* How turn_plane () can read the source, if at all. */
enum class Turning : uint8_t
{
  NONE,
  IN_SAMPLES,
  IN_WORDS,
};

/* Any other plane is gathered a tile at a time. */
struct GatheredPlane
{
  Vc2Plane plane;
  Vc2Channel from[VC2_MAX_CHANNELS], to[VC2_MAX_CHANNELS];
  int sample_size;
  Turning turning;
};

/* Planes with one size of sample, and either one channel each or several. */
struct Gathering
{
  GatheredPlane planes[VC2_MAX_CHANNELS];
};

/* Threads go along the source's rows, whichever way those run in the tile. */
template <typename Sample>
__device__ __forceinline__ void
gather_channel (const Vc2Channel &from, const Vc2Channel &to, Sample *tile,
    int pitch, int step)
{
  constexpr int LINES = TILE_THREADS / TILE;
  const bool sideways = ABS (from.step) > ABS (from.stride);
  const int along = (int) threadIdx.x % TILE;
  const int across = (int) threadIdx.x / TILE;
  const int left = (int) blockIdx.x * TILE;
  const int top = (int) blockIdx.y * TILE;
  const int x = sideways ? across : along;
  const int y = sideways ? along : across;
  const int dx = sideways ? LINES : 0;
  const int dy = sideways ? 0 : LINES;

  auto put = [&] (int n, uint32_t sample) {
    tile[(y + n * dy) * pitch + (x + n * dx) * step] = (Sample) sample;
  };

  /* Away from the edges, the addresses go in equal steps. */
  const bool pairs = to.sub_x > from.sub_x;
  if (from.data &&
      (left + TILE) << to.sub_x >> from.sub_x <=
          from.width - (pairs ? from.unpaired : 0) &&
      (top + TILE) << to.sub_y >> from.sub_y <= from.height) {
    const uint8_t *at =
        vc2_channel_at (&from, (left + x) << to.sub_x >> from.sub_x,
            (top + y) << to.sub_y >> from.sub_y);
    const ptrdiff_t advance = (dx << to.sub_x >> from.sub_x) * from.step +
        (dy << to.sub_y >> from.sub_y) * from.stride;
    const ptrdiff_t partner = from.step;

    VC2_UNROLL
    for (int n = 0; n < TILE / LINES; n++, at += advance)
      put (n,
          pairs ? (*(const Sample *) at + *(const Sample *) (at + partner)) / 2
                : *(const Sample *) at);
    return;
  }

#pragma unroll 4
  for (int n = 0; n < TILE / LINES; n++) {
    const int column = MIN (left + x + n * dx, to.width - 1);
    const int row = MIN (top + y + n * dy, to.height - 1);

    put (n,
        sizeof (Sample) == 4 && from.data
            ? *(const Sample *) vc2_channel_at (&from, column, row)
            : vc2_remap_sample (&from, &to, sizeof (Sample), column, row));
  }
}

/* The same for a plane that turns, with @Samples in each load. The chroma of
 * 4:2:2 is @Resampled: two source rows are averaged into a column of the tile,
 * and each result fills two of its rows. */
template <typename Sample, int Samples, bool Resampled>
__device__ __forceinline__ void
turn_tile (const Vc2Channel &from, Sample *tile, int pitch)
{
  using Word = Vector<Sample, Samples>;
  constexpr int ROWS = Samples << Resampled;
  constexpr int LINES = TILE_THREADS * ROWS / TILE;
  const int x = (int) threadIdx.x * ROWS / TILE;
  const int y = (int) threadIdx.x * ROWS % TILE;
  const bool backwards = from.stride < 0;
  const int row =
      MIN (((int) blockIdx.y * TILE + y) >> Resampled, from.height - Samples);
  const uint8_t *first =
      vc2_channel_at (&from, 0, backwards ? row + Samples - 1 : row);
  Word words[TILE / LINES][2];

  VC2_UNROLL
  for (int n = 0; n < TILE / LINES; n++) {
    const int column = MIN (
        ((int) blockIdx.x * TILE + x + n * LINES) << Resampled, from.width - 1);
    const bool paired = Resampled && column + 1 < from.width - from.unpaired;

    words[n][0] = *(const Word *) (first + column * from.step);
    words[n][1] = *(const Word *) (first + (column + paired) * from.step);
  }

  VC2_UNROLL
  for (int n = 0; n < TILE / LINES; n++) {
    VC2_UNROLL
    for (int i = 0; i < ROWS; i++) {
      const Sample own = words[n][0].at[i >> Resampled];

      tile[(y + (backwards ? ROWS - 1 - i : i)) * pitch + x + n * LINES] =
          Resampled ? (own + words[n][1].at[i >> Resampled]) / 2 : own;
    }
  }
}

template <typename Sample, int Samples>
__device__ __forceinline__ void
turn_plane (const GatheredPlane &own, Sample *tile, int pitch)
{
  if (sizeof (Sample) < 4 && own.to[0].sub_x > own.from[0].sub_x)
    turn_tile<Sample, Samples, true> (own.from[0], tile, pitch);
  else
    turn_tile<Sample, Samples, false> (own.from[0], tile, pitch);
}

template <typename Sample, int MaxChannels>
__global__ void
__launch_bounds__ (TILE_THREADS)
    gather_tile (const __grid_constant__ Gathering job)
{
  /* One word of padding spreads a column over the banks. */
  __shared__ uint32_t
      tile[TILE * (TILE * sizeof (Sample) * MaxChannels / 4 + 1)];
  const GatheredPlane &own = job.planes[blockIdx.z];
  const Vc2Plane &plane = own.plane;
  const int n_channels = MaxChannels == 1 ? 1 : plane.n_channels;
  const int pixel_bytes = n_channels * (int) sizeof (Sample);
  const int vectors = TILE * pixel_bytes / VECTOR_BYTES;
  const int pitch = 4 * vectors + 1;

  await_previous_kernel ();
  if ((int) blockIdx.x * TILE >= plane.width ||
      (int) blockIdx.y * TILE >= plane.height)
    return;
  for (int place = 0; place < n_channels; place++) {
    const Vc2Channel &from = own.from[place];
    const Vc2Channel &to = own.to[place];
    const int samples = pitch * 4 / (int) sizeof (Sample);

    /* The tests of constants only keep unused code out of a kernel. */
    if (MaxChannels > 1 || own.turning == Turning::NONE)
      gather_channel (from, to, (Sample *) tile + place, samples, n_channels);
    else if (sizeof (Sample) == 4 || own.turning == Turning::IN_WORDS)
      turn_plane<Sample, 4 / sizeof (Sample)> (own, (Sample *) tile, samples);
    else
      turn_plane<Sample, 1> (own, (Sample *) tile, samples);
  }
  __syncthreads ();

  for (int n = (int) threadIdx.x; n < TILE * vectors; n += TILE_THREADS) {
    const int y = (int) blockIdx.y * TILE + n / vectors;
    const int x = ((int) blockIdx.x * vectors + n % vectors) * VECTOR_BYTES;
    Bytes bytes;

    VC2_UNROLL
    for (int i = 0; i < 4; i++)
      bytes.word (i) = tile[n / vectors * pitch + n % vectors * 4 + i];
    if (y < plane.height)
      bytes.store (plane_row (plane, y) + x, plane.width * pixel_bytes - x);
  }
}

/* The columns of @from must be rows in memory, and cover @to. They are read in
 * words if they consist of whole, aligned ones. */
Turning
find_turning (const Vc2Channel &from, const Vc2Channel &to, int sample_size)
{
  const int resampled = to.sub_x > from.sub_x;

  if (!from.data || ABS (from.stride) != sample_size ||
      to.sub_x != from.sub_x + resampled ||
      from.sub_y != to.sub_y + resampled ||
      to.height > from.height << resampled)
    return Turning::NONE;

  const bool in_words = from.height * sample_size % 4 == 0 &&
      from.step % 4 == 0 &&
      is_aligned<uint32_t> (
          vc2_channel_at (&from, 0, from.stride < 0 ? from.height - 1 : 0));
  return in_words ? Turning::IN_WORDS : Turning::IN_SAMPLES;
}

GatheredPlane
describe_gathering (const Vc2Image *from, const Vc2Image *to,
    const Vc2Plane &plane, const Vc2Shuffle *shuffle)
{
  GatheredPlane gathered = { plane, {}, {}, to->sample_size, Turning::NONE };

  for (int place = 0; place < plane.n_channels; place++) {
    gathered.from[place] = from->channels[plane.channels[place]];
    gathered.to[place] = to->channels[plane.channels[place]];
  }
  /* A pixel that moves whole is one large sample. */
  if (shuffle && shuffle->in_order &&
      (shuffle->pixel_bytes == 2 || shuffle->pixel_bytes == 4)) {
    gathered.sample_size = shuffle->pixel_bytes;
    gathered.plane.n_channels = 1;
  }
  if (gathered.plane.n_channels == 1)
    gathered.turning =
        find_turning (gathered.from[0], gathered.to[0], gathered.sample_size);
  return gathered;
}

/* Gathers those of @planes that are for this kernel. */
template <typename Sample, int MaxChannels>
void
launch_gathering (Vc2Lane *lane, const GatheredPlane *planes, int n_planes)
{
  Gathering job = {};
  int count = 0;
  int width = 0;
  int height = 0;

  for (const GatheredPlane *own = planes; own < planes + n_planes; own++) {
    if (own->sample_size != sizeof (Sample) ||
        (own->plane.n_channels == 1) != (MaxChannels == 1))
      continue;
    job.planes[count++] = *own;
    width = MAX (width, own->plane.width);
    height = MAX (height, own->plane.height);
  }
  if (count > 0)
    launch (lane, gather_tile<Sample, MaxChannels>,
        grid_over (dim3 (TILE, TILE), width, height, count),
        dim3 (TILE_THREADS), job);
}

} // namespace

void
vc2_cuda_remap (Vc2Lane *lane, const Vc2Image *from, const Vc2Image *to)
{
  Vc2Plane planes[VC2_MAX_CHANNELS];
  const int n_planes = vc2_image_planes (to, planes);
  const dim3 block (WARP, 4);
  Shuffling shuffling = {};
  GatheredPlane gathered[VC2_MAX_CHANNELS];
  int n_shuffled = 0;
  int n_gathered = 0;
  int row_bytes = 0;
  int height = 0;

  for (int p = 0; p < n_planes; p++) {
    Vc2Shuffle shuffle;
    const bool found = vc2_remap_find_shuffle (&shuffle, from, to, &planes[p]);

    if (found &&
        describe_shuffle (shuffling.planes[n_shuffled], shuffle, planes[p])) {
      row_bytes = MAX (row_bytes, shuffling.planes[n_shuffled].row_bytes);
      height = MAX (height, planes[p].height);
      n_shuffled++;
    } else {
      gathered[n_gathered++] =
          describe_gathering (from, to, planes[p], found ? &shuffle : nullptr);
    }
  }
  for (const auto gather : { launch_gathering<uint8_t, 1>,
           launch_gathering<uint16_t, 1>, launch_gathering<uint32_t, 1>,
           launch_gathering<uint8_t, VC2_MAX_CHANNELS>,
           launch_gathering<uint16_t, VC2_MAX_CHANNELS> })
    gather (lane, gathered, n_gathered);
  if (n_shuffled > 0)
    launch (lane, shuffle_rows,
        grid_over (block, vc2_divide_up (row_bytes, VECTOR_BYTES),
            vc2_divide_up (height, ROWS_PER_THREAD), n_shuffled),
        block, shuffling);
}
