#include "codec/threads.h"

struct Vc2Threads
{
  GThreadPool *pool;
  int count;
  int busy; /* threads that have been called on and have not returned */
};

/* Counted, since a helper may get to it after the others have done it all. */
struct Vc2Batch
{
  Vc2TaskFunc func;
  void *data;
  int n_tasks;
  int next_task;
  int unfinished;
  GMutex lock;
  GCond finished;
};

static Vc2Batch *
batch_new (int n_tasks, Vc2TaskFunc func, void *data)
{
  Vc2Batch *batch = g_atomic_rc_box_new0 (Vc2Batch);

  batch->func = func;
  batch->data = data;
  batch->n_tasks = batch->unfinished = n_tasks;
  g_mutex_init (&batch->lock);
  g_cond_init (&batch->finished);
  return batch;
}

static void
batch_clear (void *data)
{
  Vc2Batch *batch = data;

  g_mutex_clear (&batch->lock);
  g_cond_clear (&batch->finished);
}

static void
batch_work (Vc2Batch *batch)
{
  int done = 0;

  for (int task;
      (task = g_atomic_int_add (&batch->next_task, 1)) < batch->n_tasks; done++)
    batch->func (batch->data, task);

  g_mutex_lock (&batch->lock);
  batch->unfinished -= done;
  if (batch->unfinished == 0)
    g_cond_signal (&batch->finished);
  g_mutex_unlock (&batch->lock);
}

static void
help (void *batch, void *user_data)
{
  Vc2Threads *threads = user_data;

  batch_work (batch);
  g_atomic_rc_box_release_full (batch, batch_clear);
  g_atomic_int_add (&threads->busy, -1);
}

static void
call_helper (Vc2Threads *threads, Vc2Batch *batch)
{
  g_atomic_int_inc (&threads->busy);
  g_thread_pool_push (threads->pool, g_atomic_rc_box_acquire (batch), NULL);
}

Vc2Threads *
vc2_threads_new (int count, GError **error)
{
  Vc2Threads *threads = g_new0 (Vc2Threads, 1);
  GError *failure = NULL;

  threads->count = count ? count : (int) g_get_num_processors ();
  threads->pool =
      g_thread_pool_new (help, threads, threads->count, TRUE, &failure);
  if (failure) {
    g_propagate_error (error, failure);
    g_clear_pointer (&threads, vc2_threads_free);
  }
  return threads;
}

void
vc2_threads_free (Vc2Threads *threads)
{
  g_thread_pool_free (threads->pool, FALSE, TRUE);
  g_free (threads);
}

int
vc2_threads_count (const Vc2Threads *threads)
{
  return threads->count;
}

void
vc2_threads_run (Vc2Threads *threads, int n_tasks, Vc2TaskFunc func, void *data)
{
  Vc2Batch *batch = batch_new (n_tasks, func, data);

  /* Busy threads may be free before the end, so they are called on too. */
  if (g_atomic_int_get (&threads->busy) <= threads->count) {
    for (int n = 1; n < MIN (n_tasks, threads->count); n++)
      call_helper (threads, batch);
  }
  batch_work (batch);
  vc2_batch_finish (batch);
}

Vc2Batch *
vc2_threads_start (Vc2Threads *threads, Vc2TaskFunc func, void *data)
{
  Vc2Batch *batch = batch_new (1, func, data);

  call_helper (threads, batch);
  return batch;
}

bool
vc2_batch_is_done (Vc2Batch *batch)
{
  g_mutex_lock (&batch->lock);
  const bool done = batch->unfinished == 0;
  g_mutex_unlock (&batch->lock);
  return done;
}

void
vc2_batch_finish (Vc2Batch *batch)
{
  g_mutex_lock (&batch->lock);
  while (batch->unfinished > 0)
    g_cond_wait (&batch->finished, &batch->lock);
  g_mutex_unlock (&batch->lock);
  g_atomic_rc_box_release_full (batch, batch_clear);
}
