#include "codec/engine.h"

/* Past these, more pictures in flight take memory and gain nothing. */
#define MAX_IN_FLIGHT 16
#define MAX_BYTES_IN_FLIGHT ((size_t) 360 << 20)
/* A transcoder has this many engines. More of them keep the machine busy with
 * fewer pictures each. */
#define FULL_SHARES 2

struct Vc2Engine
{
  const Vc2Backend *backend;
  Vc2DeviceScope scope;
  Vc2Threads *threads;
  GQueue idle, in_flight; /* of Slot */
};

typedef struct
{
  GList link;
  Vc2Engine *engine;
  Vc2Lane *lane;
  bool opened;
  Vc2JobFunc func;
  void *job;
  Vc2Batch *batch;
} Slot;

static bool
enter_device (const Vc2Engine *engine, Vc2Lane *lane)
{
  return !engine->scope.enter || engine->scope.enter (engine->scope.device) ||
      vc2_fail (&lane->error, VC2_ERROR_DEVICE, "The device is not available");
}

static void
leave_device (const Vc2Engine *engine)
{
  if (engine->scope.leave)
    engine->scope.leave (engine->scope.device);
}

static void
slot_run (void *data, int index)
{
  Slot *slot = data;
  Vc2Lane *lane = slot->lane;
  const bool entered = enter_device (slot->engine, lane);

  if (entered && !slot->opened) {
    lane->backend->open (lane);
    slot->opened = !lane->error;
  }
  if (!lane->error)
    lane->backend->begin (lane);
  /* Even after a failure, since later jobs may be waiting for this one. */
  slot->func (lane, slot->job);
  if (entered) {
    lane->backend->wait (lane);
    leave_device (slot->engine);
  }
}

static Slot *
slot_take (Vc2Engine *engine, Vc2JobFunc func, void *job)
{
  const GList *link = g_queue_pop_head_link (&engine->idle);
  Slot *slot = link ? link->data : g_new0 (Slot, 1);

  if (!link) {
    slot->link.data = slot;
    slot->engine = engine;
    slot->lane = g_malloc0 (engine->backend->lane_size);
    slot->lane->backend = engine->backend;
    slot->lane->threads = engine->threads;
  }
  slot->func = func;
  slot->job = job;
  return slot;
}

static bool
slot_return (Slot *slot, GError **error)
{
  GError *failure = g_steal_pointer (&slot->lane->error);

  g_queue_push_tail_link (&slot->engine->idle, &slot->link);
  if (failure)
    g_propagate_error (error, failure);
  return !failure;
}

static void
slot_free (Slot *slot)
{
  Vc2Lane *lane = slot->lane;

  if (enter_device (slot->engine, lane)) {
    for (int use = 0; use < VC2_SCRATCH_USES; use++)
      lane->backend->release (lane, lane->scratch[use].data);
    lane->backend->close (lane);
    leave_device (slot->engine);
  }
  g_clear_error (&lane->error);
  g_free (lane);
  g_free (slot);
}

static void
do_nothing (Vc2Lane *lane, void *job)
{
}

Vc2Engine *
vc2_engine_new (const Vc2Backend *backend, const Vc2DeviceScope *scope,
    int n_threads, GError **error)
{
  Vc2Threads *threads = vc2_threads_new (n_threads, error);

  if (!threads)
    return NULL;

  Vc2Engine *engine = g_new0 (Vc2Engine, 1);
  engine->backend = backend;
  engine->threads = threads;
  if (scope)
    engine->scope = *scope;
  if (!vc2_engine_run (engine, do_nothing, NULL, error))
    g_clear_pointer (&engine, vc2_engine_free);
  return engine;
}

void
vc2_engine_free (Vc2Engine *engine)
{
  vc2_threads_free (engine->threads);
  for (GList *link; (link = g_queue_pop_head_link (&engine->idle));)
    slot_free (link->data);
  g_free (engine);
}

const Vc2Backend *
vc2_engine_backend (const Vc2Engine *engine)
{
  return engine->backend;
}

int
vc2_engine_capacity (const Vc2Engine *engine, size_t frame_bytes, int n_engines)
{
  const int alone =
      (int) MIN (MAX_BYTES_IN_FLIGHT / frame_bytes, MAX_IN_FLIGHT);
  const int share = alone * FULL_SHARES / MAX (n_engines, FULL_SHARES);

  return MIN (vc2_threads_count (engine->threads), MAX (share, 2));
}

bool
vc2_engine_run (Vc2Engine *engine, Vc2JobFunc func, void *job, GError **error)
{
  Slot *slot = slot_take (engine, func, job);

  slot_run (slot, 0);
  return slot_return (slot, error);
}

void
vc2_engine_submit (Vc2Engine *engine, Vc2JobFunc func, void *job, bool at_once)
{
  Slot *slot = slot_take (engine, func, job);

  g_queue_push_tail_link (&engine->in_flight, &slot->link);
  if (at_once)
    slot_run (slot, 0);
  else
    slot->batch = vc2_threads_start (engine->threads, slot_run, slot);
}

bool
vc2_engine_has_jobs_in_flight (const Vc2Engine *engine)
{
  return engine->in_flight.length > 0;
}

void *
vc2_engine_collect (Vc2Engine *engine, int keep, GError **error)
{
  Slot *slot = g_queue_peek_head (&engine->in_flight);

  if (!slot ||
      (slot->batch && (int) engine->in_flight.length <= keep &&
          !vc2_batch_is_done (slot->batch)))
    return NULL;

  g_queue_pop_head_link (&engine->in_flight);
  g_clear_pointer (&slot->batch, vc2_batch_finish);
  slot_return (slot, error);
  return slot->job;
}
