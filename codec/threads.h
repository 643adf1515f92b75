/* One pool of threads that runs whole pictures, and the parts of each. */
#pragma once

#include "codec/portable.h"

G_BEGIN_DECLS

typedef struct Vc2Threads Vc2Threads;
typedef void (*Vc2TaskFunc) (void *data, int index);

/* A @count of 0 means one for each core. */
Vc2Threads *vc2_threads_new (int count, GError **error);
void vc2_threads_free (Vc2Threads *threads);
int vc2_threads_count (const Vc2Threads *threads);

/* Calls @func with each index below @n_tasks, on this thread and on idle
 * ones, and returns when all have finished. */
void vc2_threads_run (
    Vc2Threads *threads, int n_tasks, Vc2TaskFunc func, void *data);

/* A call in the background. Such calls start in the order they were made. */
typedef struct Vc2Batch Vc2Batch;

Vc2Batch *vc2_threads_start (Vc2Threads *threads, Vc2TaskFunc func, void *data);
bool vc2_batch_is_done (Vc2Batch *batch);

/* Waits for @batch and frees it. */
void vc2_batch_finish (Vc2Batch *batch);

G_END_DECLS
