/* The values of the groups that describe the whole study. */
#ifndef HS_SCHEMA_SCENARIO_H
#define HS_SCHEMA_SCENARIO_H

#include "schema/file_hints.h"
#include "schema/risk.h"
#include "schema/section.h"

typedef enum { HS_FEED_UPS, HS_FEED_GENERATOR, HS_FEED_UTILITY, HS_FEEDS } hs_feed;
extern const char *const hs_feed_names[];

/* Where a group's units get their power. */
typedef struct {
    hs_feed feed;
    hs_texts board;
    hs_texts backup;
    double transfer_s;
    double transfer_failure;
    size_t load_step;
} hs_wiring_spec;

typedef struct {
    size_t format;
    const char *title;
    double duration_s;
    size_t seed;
    hs_texts out_of_service;

    /* These are no settings, but a study's. */
    double lengthened_by_s; /* for a run that is to go on under its last inputs */
    bool may_end_unsettled; /* as a weather record does, which stops at no moment of rest */
} hs_scenario_spec;

typedef struct {
    double dry_bulb_C;
    double wet_bulb_C;
    double altitude_m;
    const char *weather;
    const char *start;
    hs_file_hints hints;
} hs_site_spec;

typedef struct {
    double generator_start_s;
    double ups_runtime_s;
    double ups_recharge_s;
    double transfer_back_s;
    double transfer_gap_s;
    double generator_failure;
    double load_step_s;
    double ups_rating_W;
    hs_upkeep_spec upkeep;
    hs_upkeep_spec generator_upkeep;
    hs_upkeep_spec ups_upkeep;
    const char *fed_from; /* a board's; the rest are the site's */
    double ups_efficiency;
    double ups_no_load_loss;
    double ups_capacity_W;
    double ups_redundancy;
    double distribution_loss;
    double fixed_load_W;
    const char *loss_loop;
    double outage_rate;
    double outage_length_s;
    double outage_spread;
    double sag_rate;
    double sag_length_s;
} hs_power_spec;

typedef struct {
    hs_rows table;
    double freezing_C;
    double boiling_C;
} hs_coolant_spec;

typedef struct {
    bool no_throttle;
    bool no_shutdown;
    bool supply_limit;
    bool room_limit;
    bool rack_limits;
    double gpu_limit_C;
    double rise_rate_K_s;
    double rise_window_s;
    double ready_within_s;
    double pod_supply_band_K;
} hs_require_spec;

typedef enum { HS_DETAIL_POD, HS_DETAIL_RACK, HS_DETAIL_GPU } hs_detail;

typedef struct {
    double interval_s;
    hs_detail detail;
    size_t tank_layers;
} hs_output_spec;

typedef struct {
    double max_step_s;
    double tolerance_K;
    bool symmetry;
    bool average_swings;
    bool settle_controllers;
    double initial_C;
} hs_solver_spec;

#endif
