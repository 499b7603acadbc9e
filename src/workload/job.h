/* A job's life: queue, steps in lockstep, pauses, rollback and restart, and the account of its time. */
#ifndef HS_WORKLOAD_JOB_H
#define HS_WORKLOAD_JOB_H

#include "base/time.h"
#include "schema/event_kind.h"
#include "schema/job.h"

typedef enum {
    HS_JOB_QUEUED,
    HS_JOB_COMPUTING,
    HS_JOB_WAITING, /* for its slowest GPU */
    HS_JOB_COMMUNICATING,
    HS_JOB_FLOWING, /* without steps to follow: a trace, inference, or an averaged pattern */
    HS_JOB_CHECKPOINTING,
    HS_JOB_EVALUATING,
    HS_JOB_DOWN,
    HS_JOB_RESTARTING,
    HS_JOB_DONE
} hs_job_phase;

/* Every second from a job's start is booked to one of these. All but the first are time lost. */
typedef enum {
    HS_USEFUL,
    HS_LOST_SLOWDOWN,
    HS_LOST_ROLLBACK,
    HS_LOST_RESTART,
    HS_LOST_POLICY,
    HS_LOST_SHRINKING,
    HS_JOB_ACCOUNTS
} hs_job_account;

/* How far the job has come. A rollback returns to a saved one. */
typedef struct {
    double work_s; /* at full clock and without pauses */
    double steps;
    double useful_s;
    bool evaluation_due;
} hs_job_progress;

typedef struct {
    hs_job_phase phase;
    hs_time until;
    hs_time step_began;
    hs_job_progress done;
    hs_job_progress saved;
    double lost_s[HS_JOB_ACCOUNTS];
    double step_work_s;
    double step_done_s; /* of that */
    double step_clock;  /* under the job's own cap */
    double strength; /* the share of its GPUs that it works with; the caller's to set while it does not run */
    double ends_at_s; /* of useful time */
    double latest_step_s;
    double waiting_share; /* of a flowing job's time, in which its sound GPUs wait for the slowest */
    double running_s;
    double replay_until_s; /* the caller's to set: if above zero, its trace repeats the moments before this
                              point of it */
    double crash_after_s;  /* of running */
    double energy_J;
    double stranded_gpu_s; /* the caller's to count */
    size_t crashes;
    size_t rollbacks;
    size_t spares_taken; /* the caller's to count */
    bool smoothed;       /* the caller's to set: its steps are averaged, though not its pauses */
    bool checkpoint_due;
    bool extra_checkpoint; /* the one under way is not in the undisturbed job */
    bool overdue;          /* queued, though its time has come and its GPUs are free */
    bool held_by_policy;   /* and by nothing else, from starting or restarting */
    bool asked_to_checkpoint;
    bool asked_to_crash;
    bool asked_to_move; /* it stops, after any checkpoint, to be given other nodes */
    hs_time stopped_at; /* when it last went down */
    hs_time resumed_at; /* after that; HS_NEVER until it has */
    hs_time started_at;
    hs_time finished_at;
} hs_job;

typedef struct {
    const hs_job_spec *spec;
    uint64_t key;
    bool flows;
    double first_clock; /* under the cap that the scenario starts with */
    double start_s;
    double
        logged_s; /* how long its log says that it ran from then, pauses included; 0 for a job not in one */
    double ran_s; /* and before the run began */
} hs_job_plan;

typedef struct {
    bool gpus_free; /* of other jobs */
    bool gpus_ready;
    bool drained;
    bool may_start;
    bool may_restart;
    double catch_up_s; /* until its slowest GPU has finished computing */
    double clock;      /* under its own cap */
} hs_job_senses;

hs_job hs_job_queued(const hs_job_plan *plan);

/* Makes every change of phase that is due. */
hs_event_kinds hs_job_update(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses, hs_time now);

/* Books a step. `pace` is the clock of the GPUs that the job's progress hangs on, its own cap included. */
void hs_job_advance(hs_job *job, const hs_job_plan *plan, double step_s, double pace);

/* The share of its time for which a GPU at the job's `clock` waits for one at `pace`. */
double hs_job_waiting_share(const hs_job *job, const hs_job_plan *plan, double clock, double pace);

/* The soonest that a running job may crash at random, or come to its logged end. */
hs_time hs_job_next_stop(const hs_job *job, const hs_job_plan *plan, hs_time now);

hs_time hs_job_next_change(const hs_job *job, const hs_job_plan *plan, hs_time now);

bool hs_job_holds_gpus(const hs_job *job);
bool hs_job_is_running(const hs_job *job);
double hs_job_lost_s(const hs_job *job);

/* The work that it has done in the run and kept, as time at full clock and strength without pauses. */
double hs_job_kept_s(const hs_job *job, const hs_job_plan *plan);

/* Shares of a GPU's full power. */
typedef struct {
    double computing;
    double communicating;
    double idle;
    double floor;
    double cap;
} hs_job_levels;

/* What the present phase draws at `time_s`. A flowing job's power comes from its trace or its mean. */
double hs_job_power(const hs_job *job, const hs_job_spec *spec, const hs_job_levels *levels, double time_s);

/* The mean of the undisturbed pattern at a given clock. Its pauses count with a weight: 0 leaves them out,
   and otherwise it is the job's strength. */
double hs_job_mean_power(const hs_job_spec *spec, const hs_job_levels *levels, double clock,
                         double pause_weight);

#endif
