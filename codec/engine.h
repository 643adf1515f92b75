/* Runs jobs on a back end, each on a lane of its own, so that several pictures
 * can be in flight. One thread at a time uses an engine. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

typedef struct Vc2Engine Vc2Engine;

/* Calls stages. The engine then waits for them. */
typedef void (*Vc2JobFunc) (Vc2Lane *lane, void *job);

/* Makes a device current on the calling thread, and undoes that. */
typedef struct
{
  bool (*enter) (void *device);
  void (*leave) (void *device);
  void *device;
} Vc2DeviceScope;

/* Fails if the back end does not work here. @scope may be NULL. */
Vc2Engine *vc2_engine_new (const Vc2Backend *backend,
    const Vc2DeviceScope *scope, int n_threads, GError **error);

/* No job may be in flight. */
void vc2_engine_free (Vc2Engine *engine);

const Vc2Backend *vc2_engine_backend (const Vc2Engine *engine);

/* How many frames of @frame_bytes are worth keeping in flight, if @n_engines in
 * all do so. */
int vc2_engine_capacity (
    const Vc2Engine *engine, size_t frame_bytes, int n_engines);

/* Runs a job on this thread. */
bool vc2_engine_run (
    Vc2Engine *engine, Vc2JobFunc func, void *job, GError **error);

/* Queues a job. If it is to be waited for at once, it runs on this thread. */
void vc2_engine_submit (
    Vc2Engine *engine, Vc2JobFunc func, void *job, bool at_once);

bool vc2_engine_has_jobs_in_flight (const Vc2Engine *engine);

/* Returns the oldest job, and in @error why it failed. Waits for it if more
 * than @keep are in flight; otherwise returns NULL unless it is done. */
void *vc2_engine_collect (Vc2Engine *engine, int keep, GError **error);

G_END_DECLS
