#include "schema/end_use.h"

const char *hs_end_use_name(hs_end_use use) {
    static const char *const names[HS_END_USES] = {"gpus",         "other_it", "cdu_pumps", "loop_pumps",
                                                   "outdoor_fans", "chillers", "room_fans", "ups",
                                                   "distribution", "fixed"};
    return names[use];
}
