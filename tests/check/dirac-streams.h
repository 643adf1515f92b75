/* Dirac streams that several suites use, and ways to feed and check them. */
#pragma once

#include "tests/check/player.h"
#include "tests/support/dirac-writer.h"

/* Pictures 4, 5, 10, 11, 16 and 17 refer back past a sequence header. */
#define OPEN_GOPS \
  "|0 3<0 1<0,3 2<0,3 |6 4<3,6 5<3,6 9<6 7<6,9 8<6,9 |12 10<9,12 11<9,12 " \
  "15<12 13<12,15 14<12,15 |18 16<15,18 17<15,18 19<18"

/* Reordered three deep. */
#define PYRAMIDS \
  "|0 8<0 4<0,8 2<0,4 1<0,2 3<2,4 6<4,8 5<4,6 7<6,8 |16 12<8,16 10<8,12 " \
  "9<8,10 11<10,12 14<12,16 13<12,14 15<14,16 19<16 17<16,19 18<16,19"

/* Of fields. Some frames have theirs together, and some far apart. */
#define SCATTERED_FIELDS \
  "|0 3<0 1<0,3 2<0,3 6<3 7<6 4<3,6 5<4,7 |10 8<7,10 9<7,10 13<10 11<10,13 " \
  "12<10,13 |14 15<14"

/* Like small_format (). */
StreamFormat long_gop_format (bool field_coding);

/* One sequence in that format. */
Dirac *long_gop_new (const char *plan, bool field_coding);

/* Two such sequences, which both count from zero. */
Dirac *joined_clip_new (const char *plan, bool field_coding);

const char *dirac_file (const Dirac *dirac);

/* A buffer for each picture from @first up to @end, in coded order. */
void push_pictures (
    GstHarness *harness, const Dirac *dirac, int first, int end);
void push_pictures_and_eos (GstHarness *harness, const Dirac *dirac, int first);

/* Frames from @first to @last, which may be backwards, each at its time. Then
 * the stream ends. */
void assert_plays_frames (
    Player *player, const Dirac *dirac, int first, int last);
