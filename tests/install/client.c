/* A user's program, which is both C and C++. It prints the last body's velocity and spin after an example. */
#include <carom/carom.h>
#include <stdio.h>

/* The library has a function of this name inside, which must not clash. */
int allocate(void);
int allocate(void)
{
    return 0;
}

int main(int count, char **arguments)
{
    carom_error error;
    carom_scene *scene = NULL;
    carom_world *world = NULL;
    const bool ran = count == 2 && carom_scene_create(&scene, &error) == CAROM_OK &&
                     carom_scene_load(scene, arguments[1], &error) == CAROM_OK &&
                     carom_world_create(scene, &world, &error) == CAROM_OK &&
                     carom_world_run(world, &error) == CAROM_OK;
    const size_t bodies = carom_world_body_count(world), numbers = bodies * carom_world_dimension(world);
    double velocities[8], spins[8];
    const bool read = ran && numbers <= 8 && carom_world_read(world, CAROM_SPIN, spins, bodies, &error) == CAROM_OK &&
                      carom_world_read(world, CAROM_VELOCITY, velocities, numbers, &error) == CAROM_OK;
    if (read) printf("%.17g %.17g\n", velocities[numbers - 1], spins[bodies - 1]);
    carom_world_destroy(world);
    carom_scene_destroy(scene);
    return read ? allocate() : 1;
}
