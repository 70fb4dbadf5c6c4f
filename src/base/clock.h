/* Wall-clock time, for reports and progress. No result may depend on it. */
#pragma once

double clock_seconds(void);
