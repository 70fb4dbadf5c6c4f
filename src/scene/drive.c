/* Compiles a body's torque, and the components of its force that use `time`. */
#include "model/drive.h"
#include "base/memory.h"
#include "scene/build.h"
#include "scene/scene_limits.h"

/* At each depth an operand may wait for a sum, a product and a function or power. */
_Static_assert(3 * MAX_EXPRESSION_DEPTH < FORMULA_DEPTH, "an expression fits the stack");

static carom_status compile(Build *build, const Record *record, int key, int output, Formula *formula)
{
    FOR_EACH_ITEM(item, build->reader.document, record->values[key].node)
    {
        const size_t start = formula->length;
        Amount amount;
        TRY(read_timed_amount(&build->reader, item, key_name(record, key), formula, &amount));
        if (output < FORMULA_OUTPUTS && (amount.varies || (key == BODY_TORQUE && amount.value != 0))) {
            formula->code[formula->length++] = (Instruction){OP_STORE, output};
        } else {
            formula->length = start;
        }
        output++;
    }
    return CAROM_OK;
}

static carom_status compile_drive(Build *build, const Record *record, const Entry *entry, Formula *formula)
{
    TRY(compile(build, record, BODY_FORCE, DRIVE_FORCE, formula));
    const size_t of_force = formula->length;
    const bool is_vector = item_count(record->values[BODY_TORQUE].node) > 1;
    TRY(compile(build, record, BODY_TORQUE, DRIVE_TORQUE + (is_vector ? 0 : 2), formula));
    if (formula->length == of_force) return CAROM_OK;
    const Place place = place_in(&build->reader, record, BODY_TORQUE);
    if (build->setup->dimension == 1)
        return refuse(build->fault, place, "a body cannot spin that way in %dD; remove '%s', or raise the dimension", 1,
                      key_name(record, BODY_TORQUE));
    if (entry->body.radius != 0) return CAROM_OK;
    return refuse(build->fault, place, "a torque cannot turn a point; give the body a radius, or remove 'torque'");
}

carom_status read_drive(Build *build, const Record *record, const Entry *entry, BodyKind *kind)
{
    if (!given(record, BODY_FORCE) && !given(record, BODY_TORQUE)) return CAROM_OK;
    Formula draft = {allocate((size_t)(FORMULA_OUTPUTS + 1) * (MAX_WORD_BYTES + 1), sizeof *draft.code), 0};
    if (draft.code == NULL) return fail_memory(build->fault);
    carom_status status = compile_drive(build, record, entry, &draft);
    if (status == CAROM_OK && draft.length > 0) {
        kind->drive.code = duplicate(draft.code, draft.length, sizeof *draft.code);
        if (kind->drive.code == NULL) status = fail_memory(build->fault);
        if (status == CAROM_OK) kind->drive.length = draft.length;
    }
    release(draft.code);
    return status;
}
