/* Carom inside a program's frame loop: a ball bounces between two walls, and gets a kick once it has slowed down.
 *
 *     cc frame_loop.c $(pkg-config --cflags --libs carom) -o frame_loop && ./frame_loop */
#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 40, FRAMES_PER_SECOND = 10, COLUMNS = 40 };

static void check(carom_status status, const carom_error *error)
{
    if (status == CAROM_OK) return;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static carom_world *make_world(void)
{
    carom_error error;
    carom_scene *scene;
    check(carom_scene_create(&scene, &error), &error);
    check(carom_scene_set(scene, "box", "{min: 0, max: 4}", &error), &error);
    check(carom_scene_set(scene, "material.restitution", "0.5", &error), &error);

    carom_body_def ball = carom_body_defaults();
    ball.name = "ball";
    ball.radius = 0.1;
    ball.position[0] = 1;
    ball.velocity[0] = 8;
    check(carom_scene_add_body(scene, &ball, &error), &error);

    carom_world *world;
    check(carom_world_create(scene, &world, &error), &error);
    carom_scene_destroy(scene);
    return world;
}

/* Each impact comes with its own exact time, whichever frame it falls in. */
static void show_frame(carom_world *world, double position)
{
    const int column = (int)(position / 4 * COLUMNS);
    printf("|%*so%*s|", column, "", COLUMNS - 1 - column, "");
    for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;)
        printf(" hits %s at %.6f s", carom_world_name(world, carom_event_party(event, 1)->id), event->time);
    printf("\n");
}

int main(void)
{
    carom_error error;
    carom_world *world = make_world();
    carom_world_record(world, CAROM_RECORD_EVENTS);

    for (int frame = 1; frame <= FRAMES; frame++) {
        double position, velocity;
        check(carom_world_advance(world, (double)frame / FRAMES_PER_SECOND, &error), &error);
        check(carom_world_read(world, CAROM_POSITION, &position, 1, &error), &error);
        check(carom_world_read(world, CAROM_VELOCITY, &velocity, 1, &error), &error);
        show_frame(world, position);
        if (velocity * velocity < 9) {
            velocity *= 4;
            check(carom_world_write(world, CAROM_VELOCITY, &velocity, 1, &error), &error);
        }
    }

    const carom_audit *audit;
    check(carom_world_audit(world, &audit, &error), &error);
    const bool passed = audit->passed;
    printf("Kicks gave %g J, impacts took %g J, and the audit %s.\n", audit->work, audit->dissipated,
           passed ? "passed" : "failed");
    carom_world_destroy(world);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
