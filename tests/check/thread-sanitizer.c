/* ThreadSanitizer cannot see the futexes and atomics of GLib and GStreamer.
 * These stand in front of their functions, and tell it what they order. */
#include <dlfcn.h>
#include <gst/gst.h>

/* Not every compiler that has the sanitizer has its header. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __tsan_acquire (void *address);
void __tsan_release (void *address);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#pragma GCC visibility push(default)

#define REAL(name) \
  ({ \
    static void *found; \
    if (!__atomic_load_n (&found, __ATOMIC_RELAXED)) \
      __atomic_store_n (&found, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED); \
    (typeof (&(name))) __atomic_load_n (&found, __ATOMIC_RELAXED); \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  const gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

gboolean (g_once_init_enter) (volatile void *location)
{
  const gboolean first = REAL (g_once_init_enter) (location);

  __tsan_acquire ((void *) location);
  return first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

/* What a pool was asked to call. */
typedef struct
{
  GFunc func;
  gpointer user_data;
} Worker;

static void
work (gpointer task, gpointer data)
{
  const Worker *worker = data;

  __tsan_acquire (task);
  worker->func (task, worker->user_data);
  __tsan_release (data);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads,
    gboolean exclusive, GError **error)
{
  return REAL (g_thread_pool_new) (work,
      g_memdup2 (&(Worker){ func, user_data }, sizeof (Worker)), max_threads,
      exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return REAL (g_thread_pool_push) (pool, data, error);
}

void
g_thread_pool_free (GThreadPool *pool, gboolean immediate, gboolean wait_)
{
  gpointer worker = pool->user_data;

  REAL (g_thread_pool_free) (pool, immediate, wait_);
  __tsan_acquire (worker);
  if (wait_)
    g_free (worker);
}

/* A buffer goes back to its pool once every holder has let go of it. */
void
gst_mini_object_unref (GstMiniObject *object)
{
  __tsan_release (GST_IS_SAMPLE (object)
          ? (void *) gst_sample_get_buffer (GST_SAMPLE (object))
          : object);
  REAL (gst_mini_object_unref) (object);
}

GstFlowReturn
gst_buffer_pool_acquire_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  const GstFlowReturn flow =
      REAL (gst_buffer_pool_acquire_buffer) (pool, buffer, params);

  if (flow == GST_FLOW_OK)
    __tsan_acquire (*buffer);
  return flow;
}
