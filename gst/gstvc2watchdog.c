#include "gst/gstvc2watchdog.h"

#define PERIOD (2 * G_TIME_SPAN_MILLISECOND)

struct GstVc2Watchdog
{
  GstPad *sinkpad;
  GstVc2StallFunc on_stall;
  gpointer data;
  GThread *thread;

  GMutex lock; /* for the rest */
  GCond woken;
  gboolean armed, quitting;
  gboolean had_input; /* in this period */
};

/* Returns FALSE when it is time to quit. While input flows, this looks once a
 * period, so that no frame has to signal. */
static gboolean
await_stall (GstVc2Watchdog *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!self->armed && !self->quitting)
    g_cond_wait (&self->woken, &self->lock);
  while (self->armed && !self->quitting) {
    self->had_input = FALSE;
    g_cond_wait_until (
        &self->woken, &self->lock, g_get_monotonic_time () + PERIOD);
    self->armed = self->had_input;
  }
  return !self->quitting;
}

static gboolean
is_flushing (GstPad *pad)
{
  GST_OBJECT_LOCK (pad);
  const gboolean flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return flushing;
}

static gpointer
watch (gpointer data)
{
  GstVc2Watchdog *self = data;

  while (await_stall (self)) {
    GST_PAD_STREAM_LOCK (self->sinkpad);
    if (!is_flushing (self->sinkpad) && self->on_stall (self->data))
      gst_vc2_watchdog_arm (self);
    GST_PAD_STREAM_UNLOCK (self->sinkpad);
  }
  return NULL;
}

GstVc2Watchdog *
gst_vc2_watchdog_new (GstPad *sinkpad, GstVc2StallFunc on_stall, gpointer data)
{
  GstVc2Watchdog *self = g_new (GstVc2Watchdog, 1);

  *self = (GstVc2Watchdog){
    .sinkpad = sinkpad, .on_stall = on_stall, .data = data
  };
  g_mutex_init (&self->lock);
  g_cond_init (&self->woken);
  self->thread = g_thread_new ("vc2-watchdog", watch, self);
  return self;
}

void
gst_vc2_watchdog_free (GstVc2Watchdog *watchdog)
{
  g_mutex_lock (&watchdog->lock);
  watchdog->quitting = TRUE;
  g_cond_signal (&watchdog->woken);
  g_mutex_unlock (&watchdog->lock);

  g_thread_join (watchdog->thread);
  g_mutex_clear (&watchdog->lock);
  g_cond_clear (&watchdog->woken);
  g_free (watchdog);
}

void
gst_vc2_watchdog_arm (GstVc2Watchdog *watchdog)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&watchdog->lock);

  if (!watchdog->armed)
    g_cond_signal (&watchdog->woken);
  watchdog->armed = watchdog->had_input = TRUE;
}
