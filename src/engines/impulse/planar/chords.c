#include "engines/impulse/planar/chords.h"

#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/springs.h"
#include "engines/impulse/planar/ties.h"

bool collision_moves_smoothly(const Collision *collision)
{
    const Planar *planar = collision->planar;
    if (planar->ties.count == 0 || is_crowd(planar) || setup_has_table(planar->setup)) return false;
    for (size_t k = 0; k < collision->members.count; k++) {
        const uint32_t body = collision->members.items[k].party;
        if (!is_free_body(planar, body)) continue;
        FOR_PAIRS_OF(i, planar, body)
        {
            if (planar->pairs.items[i].lasting || planar->pairs.items[i].loaded) return false;
        }
    }
    return true;
}

double collision_accelerate(Collision *collision, double time)
{
    Planar *planar = collision->planar;
    double gained = 0;
    for (Member *member = collision->members.items; member < collision->members.items + collision->members.count;
         member++) {
        Twist *twist = &planar->movers[member->party].twist;
        gained += time * twist_dot(momentum_of(&planar->parties[member->party], member->acceleration),
                                   twist_add_scaled(*twist, member->acceleration, time / 2));
        *twist = twist_add_scaled(*twist, member->acceleration, time);
    }
    return gained;
}

static void add_pull(Collision *collision, const Row *row, double force)
{
    for (int side = 0; side < 2; side++) {
        const Party *party = &collision->planar->parties[row->parties[side]];
        if (!party->bound || !is_body(collision->planar, row->parties[side])) continue;
        Member *member = member_of(collision, row->parties[side]);
        member->acceleration =
            twist_add_scaled(member->acceleration, row_response(collision->planar, row, side), force);
    }
}

/* The links have turned since the step began. If their forces did not turn with them, they would do work. */
static void turn_link_forces(Collision *collision)
{
    const Planar *planar = collision->planar;
    const Mechanism *at_start = &planar->mechanism;
    for (const TieRow *row = at_start->rows; row < at_start->rows + at_start->count; row++) {
        const Tie *tie = &planar->ties.items[row->tie];
        if (!tie->marked) continue;
        TieRow now[3];
        const size_t count = planar_tie_rows(planar, row->tie, collision->t, now);
        add_pull(collision, &row->row, -tie->forces[row->index]);
        add_pull(collision, &now[row->index == TURNING ? count - 1 : row->index].row, tie->forces[row->index]);
    }
}

double collision_leave_chords(Collision *collision, double past_middle)
{
    const Planar *planar = collision->planar;
    Member *const members = collision->members.items, *const end = members + collision->members.count;
    for (Member *member = members; member < end; member++) {
        const Party *party = &planar->parties[member->party];
        if (!party->bound || !is_body(planar, member->party)) continue;
        member->acceleration =
            twist_add_scaled(party->acceleration, planar_spring_jerk(planar, member->party), collision->t);
    }
    turn_link_forces(collision);
    for (Member *member = members; member < end; member++)
        member->before = twist_add_scaled(member->before, member->acceleration, past_middle);
    return collision_accelerate(collision, past_middle);
}
