#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(double got, double wanted, double tolerance, const char *what, const char *file, int line)
{
    if (got == wanted || fabs(got - wanted) <= tolerance) return;
    print_error("%s is %.17g, not %.17g within %g\n", what, got, wanted, tolerance);
    _fail(file, line);
}

void check_below(double got, double bound, const char *what, const char *file, int line)
{
    if (got < bound) return;
    print_error("%s is %.17g, not below %.17g\n", what, got, bound);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text != NULL && strstr(text, part) != NULL) return;
    print_error("\"%s\" lacks \"%s\"\n", text != NULL ? text : "(null)", part);
    _fail(file, line);
}

void check_ok(carom_status status, const carom_error *error, const char *file, int line)
{
    if (status == CAROM_OK) return;
    print_error("status %d: %s\n", (int)status, error->message);
    _fail(file, line);
}
