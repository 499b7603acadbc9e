#include "io/data/file_facts.h"

#include "base/text.h"

hs_status hs_file_facts_add(hs_file_facts *facts, const hs_points *points, hs_error *error) {
    facts->points = hs_arena_grow(&facts->arena, facts->points, facts->point_count,
                                  facts->point_count + points->count, sizeof *facts->points);
    for (size_t i = 0; facts->points != NULL && i < points->count; i++) {
        const hs_logged_point *point = &points->at[i];
        hs_point_facts *kept = &facts->points[facts->point_count++];
        *kept = (hs_point_facts){hs_arena_text(&facts->arena, point->heading),
                                 point->label == NULL ? point->column + 1 : 0, point->role, point->basis};
        HS_TRY(kept->heading != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
        facts->traits |= point->role != HS_ROLE_NONE ? point->meaning.traits : 0;
    }
    return facts->points != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

void hs_file_facts_free(hs_file_facts *facts) {
    hs_arena_free(&facts->arena);
    *facts = (hs_file_facts){0};
}
