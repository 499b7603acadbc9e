/* Handing a job to Slurm. */
#ifndef HS_CLI_SBATCH_H
#define HS_CLI_SBATCH_H

#include "base/error.h"

/* `words` are the whole command, "sbatch --parsable ...", and end in NULL. No shell sees them, and sbatch's
   own complaints go to standard error. */
hs_status hs_sbatch(char *const *words, unsigned long *job, hs_error *error);

#endif
