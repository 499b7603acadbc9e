/* Lists what an open result file holds. */
#ifndef HS_IO_RESULT_CATALOGUE_H
#define HS_IO_RESULT_CATALOGUE_H

#include "io/result/reader.h"

/* Each fills in its part of `result`, and returns false if the file is damaged or memory runs out. Whatever a
   result never holds, such as a group, a link or data kept in another file, is passed over. */
bool hs_catalogue_attributes(hs_result *result);
bool hs_catalogue_variables(hs_result *result);

#endif
