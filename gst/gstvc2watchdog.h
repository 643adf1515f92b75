/* Acts in place of the streaming thread while a pad gets no input. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct GstVc2Watchdog GstVc2Watchdog;

/* Is called with the pad's stream lock, and never while the pad is flushing or
 * inactive. Returns whether to be called again. */
typedef gboolean (*GstVc2StallFunc) (gpointer data);

GstVc2Watchdog *gst_vc2_watchdog_new (
    GstPad *sinkpad, GstVc2StallFunc on_stall, gpointer data);

/* The caller may not hold the pad's stream lock. */
void gst_vc2_watchdog_free (GstVc2Watchdog *watchdog);

/* Unless this is called again within a few milliseconds, that is a stall. */
void gst_vc2_watchdog_arm (GstVc2Watchdog *watchdog);

G_END_DECLS
