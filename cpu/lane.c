#include "cpu/lane.h"

#include <stdlib.h>

#define SLACK ((size_t) VC2_VECTOR_BYTES)

static void
free_thread_memory (void *data)
{
  Vc2Scratch *memory = data;

  free (memory->data);
  g_free (memory);
}

void *
vc2_arena_take (Vc2Arena *arena, size_t size)
{
  const size_t start = arena->used + SLACK;

  arena->used = start + vc2_round_up (size, SLACK) + SLACK;
  return arena->data ? arena->data + start : NULL;
}

bool
vc2_arena_commit (Vc2Arena *arena, Vc2Lane *lane)
{
  static GPrivate key = G_PRIVATE_INIT (free_thread_memory);
  G_LOCK_DEFINE_STATIC (lane_error);
  Vc2Scratch *memory = g_private_get (&key);

  if (!memory) {
    memory = g_new0 (Vc2Scratch, 1);
    g_private_set (&key, memory);
  }
  if (memory->size < arena->used) {
    free (memory->data);
    memory->data = aligned_alloc (SLACK, arena->used);
    memory->size = memory->data ? arena->used : 0;
  }
  if (!memory->data) {
    G_LOCK (lane_error);
    vc2_fail (&lane->error, VC2_ERROR_DEVICE, "Out of memory");
    G_UNLOCK (lane_error);
  }
  *arena = (Vc2Arena){ .data = memory->data };
  return arena->data != NULL;
}

int
vc2_cpu_strips (const Vc2Lane *lane, int rows, int min_rows)
{
  return vc2_clamp (rows / min_rows, 1, vc2_threads_count (lane->threads));
}
