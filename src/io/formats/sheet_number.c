/* Reads a table's cells as numbers, with their units and decimal marks. */
#include "io/formats/numeral.h"
#include "io/formats/sheet.h"
#include <math.h>

static void note_mark(Sheet *sheet, const Numeral *numeral, const char *cell)
{
    if (numeral->decimal_mark == 0) return;
    MarkUse *use = numeral->decimal_mark == '.' ? &sheet->point : &sheet->comma;
    if (!numeral->might_be_group && use->certain_line == 0) use->certain_line = sheet->lines->number;
    if (numeral->might_be_group && use->doubtful_line == 0) {
        use->doubtful_line = sheet->lines->number;
        excerpt(cell, use->doubtful);
    }
}

/* A number such as 1,234 has decimals if the table uses no other mark, and either shows elsewhere that this one is
 * decimal or has the delimiter that goes with it. */
static carom_status check_mark(const Sheet *sheet, const MarkUse *use, const MarkUse *other, bool usual)
{
    const bool mixed = other->certain_line != 0 || other->doubtful_line != 0;
    if (use->doubtful_line == 0 || (!mixed && (usual || use->certain_line != 0))) return CAROM_OK;
    return refuse(sheet->lines->fault, lines_place_of(sheet->lines, use->doubtful_line),
                  "'%s' could have three decimals or a thousands separator; add a fourth decimal, or remove the "
                  "separator",
                  use->doubtful);
}

carom_status sheet_check_marks(const Sheet *sheet)
{
    TRY(check_mark(sheet, &sheet->point, &sheet->comma, sheet->delimiter != ';'));
    return check_mark(sheet, &sheet->comma, &sheet->point, sheet->delimiter == ';');
}

static carom_status check_unit(const Sheet *sheet, const SheetColumn *column, const Unit *unit, const char *text)
{
    for (int dimension = 3; dimension >= 1; dimension--)
        if (unit_fits(unit->powers, column->quantity, dimension)) return CAROM_OK;
    return REFUSE_LINE(sheet->lines, "the unit '%s' does not fit the column '%s'; use one such as %s", EXCERPT(text),
                       EXCERPT(column->name), quantity_unit(column->quantity, 3));
}

/* `suffix` is what followed the number in its cell. */
static carom_status find_unit(const Sheet *sheet, size_t index, Span suffix, Unit *unit)
{
    const SheetColumn *column = &sheet->columns[index];
    *unit = column->has_unit ? column->unit : (Unit){.numerator = 1, .denominator = 1};
    if (!span_is_empty(suffix)) {
        if (unit_parse(suffix.start, unit)) return check_unit(sheet, column, unit, suffix.start);
        return REFUSE_LINE(sheet->lines, "'%s' under '%s' is not a number; correct it",
                           EXCERPT(sheet_text(sheet, index)), EXCERPT(column->name));
    }
    if (column->has_unit || column->unit_text[0] == '\0') return CAROM_OK;
    return REFUSE_LINE(sheet->lines, "the column '%s' has the unknown unit '%s'; use one such as cm, g or m/s",
                       EXCERPT(column->name), EXCERPT(column->unit_text));
}

carom_status sheet_expect(Sheet *sheet, size_t index, Quantity quantity)
{
    SheetColumn *column = &sheet->columns[index];
    column->quantity = quantity;
    if (column->has_unit) return check_unit(sheet, column, &column->unit, column->unit_text);
    return find_unit(sheet, index, span_of(""), &(Unit){0});
}

carom_status sheet_number(Sheet *sheet, size_t column, double *value)
{
    const char *name = sheet->columns[column].name, *cell = sheet_text(sheet, column);
    if (*cell == '\0') return REFUSE_LINE(sheet->lines, "there is no value under '%s'; fill it in", EXCERPT(name));
    Span rest = cells_get(&sheet->cells, column);
    Numeral numeral;
    Unit unit;
    if (numeral_take(&rest, &numeral)) {
        TRY(find_unit(sheet, column, span_trim(rest), &unit));
        note_mark(sheet, &numeral, cell);
        *value = numeral_value(&numeral, unit.decade) * unit.numerator / unit.denominator;
        if (isfinite(*value)) return CAROM_OK;
    }
    return REFUSE_LINE(sheet->lines, "'%s' under '%s' is not a number; correct it", EXCERPT(cell), EXCERPT(name));
}
