/* The spring engine's part of a format-1 checkpoint, one record at a time, so that ranks can each read a share.
 *
 * It has a head and then three lists: bodies, contacts and open impacts. Each is a count and records of fixed size. */
#pragma once

#include "model/state.h"

/* What the head says of the records. */
typedef struct {
    double lag;       /* How far the stored velocities are behind the time. */
    double leap_time; /* How long the bodies have been in a leap over steps. They are stored as at its start. */
    bool flying;      /* It is a leap of free flight. In any other, the bodies are at rest. */
    bool rolling;
} Format1Spring;

enum { FORMAT_1_SPRING_BODY_BYTES = 192, FORMAT_1_SPRING_IMPACT_BYTES = 257 };
size_t format_1_spring_contact_bytes(const Format1Spring *head);

/* Fills in all of the state but its lists. The totals are whole only when every body has been read. */
Format1Spring format_1_spring_read_head(Archive *archive, const Setup *setup, State *state);

/* Brings the body to the saved instant, and adds to `totals` what flowed to it on the way. */
void format_1_spring_read_body(Archive *archive, const Setup *setup, const Format1Spring *head, Body *body,
                               Totals *totals);
void format_1_spring_read_contact(Archive *archive, const Format1Spring *head, ContactHistory *contact);
void format_1_spring_read_impact(Archive *archive, OpenImpact *impact);
