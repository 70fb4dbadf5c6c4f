/* A checkpoint of format 1 has its settings only as numbers. This writes a document that gives those numbers again.
 * A named material is taken to have inherited whatever it shares with the default one, and a pair with the mixing rule.
 */
#include "base/number.h"
#include "scene/staging.h"

/* Format 1 has no later ones. */
enum { PROPERTIES = MATERIAL_POISSON + 1 };

/* In the order of their keys. */
typedef struct {
    double values[PROPERTIES];
} Properties;

typedef struct {
    Document *document;
    bool out_of_memory;
} Writer;

static NodeId add_node(Writer *writer, NodeId parent, NodeKind kind, const char *key, const char *text)
{
    NodeId id = 0;
    writer->out_of_memory = writer->out_of_memory || !document_add(writer->document, kind, key, text, &id);
    if (!writer->out_of_memory) document_append(writer->document, parent, id);
    return id;
}

static void add_number(Writer *writer, NodeId parent, const char *key, double value)
{
    char text[NUMBER_TEXT_SIZE];
    number_format(value, text);
    add_node(writer, parent, NODE_TEXT, key, text);
}

static void add_if_given(Writer *writer, NodeId map, const char *key, double value)
{
    if (value > 0) add_number(writer, map, key, value);
}

static bool differs(double value, double inherited)
{
    return !isnan(value) && value != inherited;
}

static Properties properties_of(const Material *m)
{
    return (Properties){{m->restitution, m->friction, m->static_friction, m->rolling_friction, m->stiffness,
                         m->tangential_stiffness, m->damping, m->tangential_damping, m->young, m->poisson}};
}

static Properties properties_of_law(const ContactLaw *law)
{
    return (Properties){{law->restitution, law->friction, law->static_friction, law->rolling_friction, law->stiffness,
                         law->tangential_stiffness, law->damping, law->tangential_damping, NAN, NAN}};
}

/* A friction that is given is the static one too. */
static void add_properties(Writer *writer, NodeId map, Properties own, Properties inherited)
{
    const Key *keys = section_of(SCENE_MATERIAL)->keys;
    if (differs(own.values[MATERIAL_FRICTION], inherited.values[MATERIAL_FRICTION]))
        inherited.values[MATERIAL_STATIC_FRICTION] = own.values[MATERIAL_FRICTION];
    for (int k = 0; k < PROPERTIES; k++)
        if (differs(own.values[k], inherited.values[k])) add_number(writer, map, keys[k].name, own.values[k]);
}

/* Returns whether that says all of its law. */
static bool add_pair(Writer *writer, NodeId list, const Setup *setup, uint32_t a, uint32_t b)
{
    const ContactLaw *law = setup_law(setup, a, b);
    ContactLaw mixed = material_mix(&setup->materials[a], &setup->materials[b]);
    if (isnan(mixed.stiffness) && isnan(mixed.effective_young)) mixed.stiffness = setup->spring.stiffness;
    const Properties own = properties_of_law(law), inherited = properties_of_law(&mixed);
    bool is_overridden = false;
    for (int k = 0; k < PROPERTIES; k++) is_overridden |= differs(own.values[k], inherited.values[k]);
    if (is_overridden) {
        const NodeId pair = add_node(writer, list, NODE_MAP, NULL, NULL);
        const NodeId between = add_node(writer, pair, NODE_LIST, "between", NULL);
        add_node(writer, between, NODE_TEXT, NULL, a > 0 ? setup->materials[a].name : "default");
        add_node(writer, between, NODE_TEXT, NULL, b > 0 ? setup->materials[b].name : "default");
        add_properties(writer, pair, own, inherited);
    }
    return !differs(law->effective_young, mixed.effective_young) &&
           !differs(law->effective_shear, mixed.effective_shear);
}

static bool add_materials(Writer *writer, const Setup *setup)
{
    const Material usual = material_defaults();
    const Properties first = properties_of(&setup->materials[0]);
    add_properties(writer, add_node(writer, 0, NODE_MAP, "material", NULL), first, properties_of(&usual));
    const NodeId named = add_node(writer, 0, NODE_MAP, "materials", NULL);
    for (const Material *material = setup->materials + 1; material < setup->materials + setup->material_count;
         material++)
        add_properties(writer, add_node(writer, named, NODE_MAP, material->name, NULL), properties_of(material), first);
    const NodeId pairs = add_node(writer, 0, NODE_LIST, "pairs", NULL);
    bool is_faithful = true;
    for (uint32_t a = 0; a < setup->material_count; a++)
        for (uint32_t b = 0; b <= a; b++) is_faithful &= add_pair(writer, pairs, setup, a, b);
    return is_faithful;
}

static void add_model_options(Writer *writer, const Setup *setup)
{
    NodeId map = add_node(writer, 0, NODE_MAP, "events", NULL);
    if (setup->events.in_order) add_node(writer, map, NODE_TEXT, "simultaneous", "in_order");
    add_if_given(writer, map, "collapse_time", setup->events.collapse_time);
    add_if_given(writer, map, "thermostat", setup->events.thermostat);
    map = add_node(writer, 0, NODE_MAP, "rigid", NULL);
    if (setup->rigid.rk4) add_node(writer, map, NODE_TEXT, "integrator", "rk4");
    add_if_given(writer, map, "step", setup->rigid.step);
    map = add_node(writer, 0, NODE_MAP, "spring", NULL);
    if (setup->spring.law != FORCE_LINEAR) add_node(writer, map, NODE_TEXT, "law", force_law_names[setup->spring.law]);
    if (setup->spring.attraction) add_node(writer, map, NODE_TEXT, "attraction", "true");
    add_if_given(writer, map, "stiffness", setup->spring.stiffness);
    add_if_given(writer, map, "step", setup->spring.step);
    map = add_node(writer, 0, NODE_MAP, "impulse", NULL);
    if (setup->impulse.overlap_detection) add_node(writer, map, NODE_TEXT, "detection", "overlap");
    if (setup->impulse.stays_awake) add_node(writer, map, NODE_TEXT, "sleep", "false");
    add_if_given(writer, map, "step", setup->impulse.step);
}

carom_status recover_settings(const Setup *setup, carom_scene *scene, bool *is_faithful, Fault *fault)
{
    Writer writer = {.document = &scene->document};
    const NodeId parameters = add_node(&writer, 0, NODE_MAP, "parameters", NULL);
    for (size_t i = 0; i < setup->parameter_count; i++)
        add_number(&writer, parameters, setup->parameters[i].name, setup->parameters[i].value);
    const NodeId gravity = add_node(&writer, 0, NODE_LIST, "gravity", NULL);
    for (int k = 0; k < setup->dimension; k++) add_number(&writer, gravity, NULL, setup->gravity.axis[k]);
    *is_faithful = add_materials(&writer, setup);
    add_model_options(&writer, setup);
    return writer.out_of_memory ? fail_memory(fault) : CAROM_OK;
}
