/* Tying jobs to the sets of GPUs that they run on, once those are known. */
#include <stdlib.h>

#include "base/numeric.h"
#include "model/cluster/nodes.h"
#include "model/rack_place.h"

typedef struct {
    hs_compiler *compiler;
    hs_arena arena;
    uint32_t *set_of;  /* the first of each physical node */
    size_t *listed_in; /* for each set, one more than the first index of the latest list that has it */
    size_t count;
} lister;

static void map_nodes(const lister *self) {
    const hs_model *model = self->compiler->model;
    uint32_t *set_of = self->set_of;
    for (size_t r = 0; r < model->physical[HS_OF_RACK]; r++) {
        const hs_rack_class *rack = &model->racks[model->rack_of[r]];
        const size_t nodes = rack->kind->spec->nodes;
        for (size_t i = 0; i < nodes; i++) {
            *set_of++ = (uint32_t)model->nodes[rack->node_of[i]].set;
        }
    }
}

/* Appends each set of these GPUs once. Until `listed_sets` is there it only counts them. */
static hs_slice list_sets(lister *self, hs_nodes nodes, const uint64_t *shares) {
    const hs_model *model = self->compiler->model;
    const size_t first = self->count;
    size_t previous = HS_NONE;
    HS_EACH_NODE (node, nodes) {
        if (shares == NULL && self->set_of[node] == previous) {
            continue;
        }
        previous = self->set_of[node];
        const hs_slice fellows = model->sets[previous].fellows;
        const uint64_t gpus = shares != NULL ? *shares++ : UINT64_MAX;
        for (size_t i = 0; i < fellows.count; i++) {
            if ((gpus >> i & 1U) == 0 || self->listed_in[fellows.first + i] == first + 1) {
                continue;
            }
            self->listed_in[fellows.first + i] = first + 1;
            if (model->listed_sets != NULL) {
                model->listed_sets[self->count] = (uint32_t)(fellows.first + i);
            }
            self->count++;
        }
    }
    return (hs_slice){first, self->count - first};
}

static hs_status list_all(lister *self) {
    hs_model *model = self->compiler->model;
    self->count = 0;
    self->listed_in = HS_NEW(&self->arena, size_t, model->set_count);
    if (self->listed_in == NULL) {
        return HS_OUT_OF_MEMORY(self->compiler->error);
    }
    for (hs_job_row *row = model->rows; row < model->rows + model->row_count; row++) {
        row->sets = list_sets(self, row->nodes, row->shares);
        if (self->count > HS_MOST_CLAIMS) {
            return HS_REFUSE_AT(self->compiler->error, row->design->group, NULL,
                                "the jobs' nodes add up to more than %d; shorten the run", HS_MOST_CLAIMS);
        }
    }
    for (hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        job->spare_sets = list_sets(self, job->spares, NULL);
    }
    return HS_OK;
}

typedef struct {
    hs_time start;
    uint32_t row;
} arrival;

static int by_start(const void *left, const void *right) {
    const arrival *a = left;
    const arrival *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->row > b->row) - (a->row < b->row);
}

static hs_status order_arrivals(lister *self) {
    hs_model *model = self->compiler->model;
    arrival *arrivals = HS_NEW(&self->arena, arrival, model->row_count);
    if (arrivals == NULL) {
        return HS_OUT_OF_MEMORY(self->compiler->error);
    }
    for (size_t i = 0; i < model->row_count; i++) {
        arrivals[i] = (arrival){hs_time_from(model->rows[i].plan.start_s), (uint32_t)i};
    }
    qsort(arrivals, model->row_count, sizeof *arrivals, by_start);
    HS_ALLOCATE(self->compiler, model->arrivals, model->row_count);
    for (size_t i = 0; i < model->row_count; i++) {
        model->arrivals[i] = arrivals[i].row;
    }
    return HS_OK;
}

static hs_status list_claimants(const hs_compiler *compiler) {
    hs_model *model = compiler->model;
    for (const hs_job_row *row = model->rows; row < model->rows + model->row_count; row++) {
        HS_EACH_SET (set, model, row->sets) {
            model->sets[*set].claims.count++;
        }
    }
    size_t total = 0;
    for (hs_gpu_set *set = model->sets; set < model->sets + model->set_count; set++) {
        total += set->claims.count;
        set->claims = (hs_slice){total - set->claims.count, 0};
    }
    HS_ALLOCATE(compiler, model->claimants, total);
    for (size_t i = 0; i < model->row_count; i++) {
        const hs_job_row *row = &model->rows[model->arrivals[i]];
        HS_EACH_SET (set, model, row->sets) {
            hs_slice *claims = &model->sets[*set].claims;
            model->claimants[claims->first + claims->count++] = model->arrivals[i];
            model->circuits[model->racks[model->sets[*set].rack].circuit].replays |= row->logged != NULL;
        }
    }
    return HS_OK;
}

hs_status hs_compile_claims(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    if (model->row_count == 0) {
        return HS_OK;
    }
    lister self = {.compiler = compiler};
    self.set_of = HS_NEW(&self.arena, uint32_t, model->physical[HS_OF_NODE]);
    hs_status status = self.set_of != NULL ? HS_OK : HS_OUT_OF_MEMORY(compiler->error);
    if (status == HS_OK) {
        map_nodes(&self);
        status = list_all(&self);
    }
    if (status == HS_OK) {
        model->listed_sets = HS_NEW(&model->arena, uint32_t, self.count);
        status = model->listed_sets != NULL ? list_all(&self) : HS_OUT_OF_MEMORY(compiler->error);
    }
    status = status == HS_OK ? order_arrivals(&self) : status;
    hs_arena_free(&self.arena);
    return status == HS_OK ? list_claimants(compiler) : status;
}
