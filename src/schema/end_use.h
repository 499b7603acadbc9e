/* Electricity by end use. */
#ifndef HS_SCHEMA_END_USE_H
#define HS_SCHEMA_END_USE_H

/* The first two make up the IT energy. */
typedef enum {
    HS_USE_GPUS,
    HS_USE_OTHER_IT,
    HS_USE_CDU_PUMPS,
    HS_USE_LOOP_PUMPS,
    HS_USE_OUTDOOR_FANS,
    HS_USE_CHILLERS,
    HS_USE_ROOM_FANS, /* air handlers and liquid-to-air CDUs */
    HS_USE_UPS,
    HS_USE_DISTRIBUTION,
    HS_USE_FIXED, /* with each loop's other_load */
    HS_END_USES
} hs_end_use;

/* "gpus", "cdu_pumps" and so on. */
const char *hs_end_use_name(hs_end_use use);

#endif
