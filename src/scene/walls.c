#include "base/memory.h"
#include "scene/build.h"
#include <stdio.h>

enum { MOST_BOX_WALLS = 6 };

static carom_status read_segment(Build *build, const Record *record, Wall *wall)
{
    const Reader *reader = &build->reader;
    if (reader->dimension != 2)
        return refuse(build->fault, wall->place,
                      "a wall with 'from' and 'to' is a segment, which needs a 2D scene; use 'point' and 'normal'");
    for (int key = WALL_VELOCITY; key <= WALL_FREQUENCY; key++)
        if (given(record, key))
            return refuse(build->fault, place_in(reader, record, key),
                          "a segment cannot move; remove '%s', or use a wall with 'point' and 'normal'",
                          key_name(record, key));
    wall->shape = WALL_SEGMENT;
    wall->from = record->values[WALL_FROM].vector;
    wall->to = record->values[WALL_TO].vector;
    if (vec3_length(vec3_sub(wall->to, wall->from)) > 0) return CAROM_OK;
    return refuse(build->fault, place_in(reader, record, WALL_TO),
                  "the segment has no length; move one end, or use a fixed body of radius 0");
}

static carom_status read_half_space(Build *build, const Record *record, Wall *wall)
{
    const Value *values = record->values;
    const double length = vec3_length(values[WALL_NORMAL].vector);
    if (!(length > 1 / MAX_MAGNITUDE))
        return refuse(build->fault, place_in(&build->reader, record, WALL_NORMAL),
                      "the normal is zero; give a direction that points to the wall's free side");
    if (given(record, WALL_AMPLITUDE) != given(record, WALL_FREQUENCY))
        return refuse(build->fault, wall->place,
                      "a vibrating wall needs both 'amplitude' and 'frequency'; add the other");
    wall->shape = WALL_HALF_SPACE;
    wall->point = values[WALL_POINT].vector;
    for (int k = 0; k < 3; k++) wall->normal.axis[k] = values[WALL_NORMAL].vector.axis[k] / length;
    wall->velocity = values[WALL_VELOCITY].vector;
    if (values[WALL_AMPLITUDE].number != 0 && values[WALL_FREQUENCY].number != 0) {
        wall->amplitude = values[WALL_AMPLITUDE].number;
        wall->frequency = values[WALL_FREQUENCY].number;
    }
    return CAROM_OK;
}

static carom_status read_wall(Build *build, const Node *node)
{
    Reader *reader = &build->reader;
    Setup *setup = build->setup;
    Record record;
    TRY(read_record(reader, node, &scene_section.keys[SCENE_WALLS], &record));
    Wall wall = {.place = place_of(reader, node)};
    const int planar = given(&record, WALL_POINT) + given(&record, WALL_NORMAL);
    const int ends = given(&record, WALL_FROM) + given(&record, WALL_TO);
    if (planar + ends != 2 || planar == 1)
        return refuse(build->fault, wall.place,
                      "this wall has no one shape; give 'point' and 'normal', or 'from' and 'to'");
    TRY(ends > 0 ? read_segment(build, &record, &wall) : read_half_space(build, &record, &wall));
    TRY(find_material(build, &record, WALL_MATERIAL, &wall.material));

    char numbered[NAME_NUMBER_SIZE + sizeof "wall"];
    snprintf(numbered, sizeof numbered, "wall%lld", (long long)setup->wall_count + 1);
    const char *name = given(&record, WALL_NAME) ? text_in(reader, &record, WALL_NAME) : numbered;
    TRY(claim_name(build, name, place_in(reader, &record, WALL_NAME), wall_id(setup->wall_count)));
    wall.name = duplicate_text(name);
    setup->walls[setup->wall_count++] = wall;
    return wall.name ? CAROM_OK : fail_memory(build->fault);
}

carom_status read_walls(Build *build)
{
    const Node *list = build->root.values[SCENE_WALLS].node;
    build->setup->walls = allocate(item_count(list) + MOST_BOX_WALLS, sizeof(Wall));
    if (!build->setup->walls) return fail_memory(build->fault);
    FOR_EACH_ITEM(node, build->reader.document, list) TRY(read_wall(build, node));
    return CAROM_OK;
}
