#include "model/wiring.h"

#include <string.h>

#include "base/numeric.h"
#include "base/random.h"
#include "model/compile.h"

const hs_wiring_spec *hs_wiring_spec_of(const hs_group *group) {
    const hs_parameter *board = hs_section_parameter(group->section, "board");
    return board != NULL
               ? (const void *)((const char *)group->values + board->offset - offsetof(hs_wiring_spec, board))
               : NULL;
}

/* Among the sources that have been listed so far. */
static size_t board_named(const hs_model *model, const char *name) {
    for (size_t i = 1; i < model->source_count; i++) {
        if (strcmp(model->sources[i].group->name, name) == 0) {
            return i;
        }
    }
    return HS_NONE;
}

static size_t board_in_turn(const hs_model *model, hs_texts names, size_t turn, size_t otherwise) {
    return names.count > 0 ? board_named(model, names.items[turn % names.count]) : otherwise;
}

hs_wiring hs_wiring_of(const hs_model *model, const hs_group *group, size_t turn) {
    const hs_wiring_spec *spec = hs_wiring_spec_of(group);
    return (hs_wiring){board_in_turn(model, spec->board, turn, 0),
                       board_in_turn(model, spec->backup, turn, HS_NONE), spec->feed,
                       hs_time_from(spec->transfer_s), spec->load_step > 0 ? spec->load_step - 1 : 0};
}

uint64_t hs_wiring_signature(const hs_group *group, size_t turn) {
    const hs_wiring_spec *spec = hs_wiring_spec_of(group);
    const uint64_t board =
        spec->board.count > 1 ? hs_key_text(1, spec->board.items[turn % spec->board.count]) : 0;
    return spec->backup.count > 1 ? hs_key_text(board, spec->backup.items[turn % spec->backup.count]) : board;
}

size_t hs_cdu_turn(const hs_pod_kind *pod, size_t member, size_t local, size_t each) {
    size_t place = 0;
    while (place < local && pod->cdu[local - place - 1] == pod->cdu[local]) {
        place++;
    }
    return (member * pod->cdu[local]->spec->count + place) * each;
}

static hs_status add_board(const hs_compiler *compiler, hs_group *group) {
    hs_model *model = compiler->model;
    hs_power_spec *spec = group->values;
    const size_t fed_from = spec->fed_from != NULL ? board_named(model, spec->fed_from) : HS_NONE;
    if (spec->fed_from != NULL && fed_from == HS_NONE) {
        return HS_REFUSE_AT(compiler->error, group, "fed_from", "no board called `%s` comes before this one",
                            spec->fed_from);
    }
    for (const hs_parameter *own = group->section->parameters;
         own < group->section->parameters + group->section->parameter_count; own++) {
        if (own->type != HS_TYPE_NUMBER) {
            continue;
        }
        const bool applies = fed_from == HS_NONE || strncmp(own->key, "ups_", 4) == 0 ||
                             (own->offset >= offsetof(hs_power_spec, upkeep) &&
                              own->offset < offsetof(hs_power_spec, generator_upkeep));
        if (!applies && hs_group_has(group, own->key)) {
            return HS_REFUSE_AT(
                compiler->error, group, own->key,
                "a board that is `fed_from` another has no generator of its own; set this on `%s`",
                model->sources[model->sources[fed_from].root].group->name);
        }
        const double inherited = hs_group_number(model->sources[0].group, own->key, NAN);
        if (applies && !isnan(inherited)) {
            hs_group_settle(group, (double *)((char *)spec + own->offset), inherited);
        }
    }
    const size_t index = model->source_count++;
    model->sources[index] =
        (hs_power_source){.group = group,
                          .spec = spec,
                          .fed_from = fed_from,
                          .root = fed_from != HS_NONE ? model->sources[fed_from].root : index,
                          .key = hs_key_text(model->sources[0].key, group->name)};
    return HS_OK;
}

static hs_status check_boards(const hs_compiler *compiler, const hs_group *group, const char *key,
                              hs_texts names) {
    for (size_t i = 0; i < names.count; i++) {
        const size_t board = board_named(compiler->model, names.items[i]);
        if (board == HS_NONE) {
            (void)hs_refuse_unknown_member(compiler->model->sources[0].group, "boards", names.items[i],
                                           compiler->error);
            return hs_compile_blame(compiler, group, key);
        }
    }
    return HS_OK;
}

static hs_status check_wiring(const hs_compiler *compiler, const hs_group *group) {
    const hs_wiring_spec *spec = hs_wiring_spec_of(group);
    HS_TRY(check_boards(compiler, group, "board", spec->board));
    HS_TRY(check_boards(compiler, group, "backup", spec->backup));
    for (size_t turn = 0; turn < hs_min_size(spec->board.count * spec->backup.count, 10000); turn++) {
        const hs_wiring wiring = hs_wiring_of(compiler->model, group, turn);
        if (wiring.source == wiring.backup) {
            return HS_REFUSE_AT(compiler->error, group, "backup",
                                "unit %zu would have `%s` as both its board and its backup; lists are taken "
                                "in turn, as in board = (\"A\", \"B\"); backup = (\"B\", \"A\");",
                                turn, compiler->model->sources[wiring.source].group->name);
        }
    }
    return HS_OK;
}

hs_status hs_compile_sources(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    hs_group *power = hs_group_child(compiler->root, "power");
    const size_t boards = hs_group_count(power, "boards");
    if (boards > HS_MOST_BOARDS) {
        return HS_REFUSE_AT(compiler->error, power, NULL, "a scenario may have up to %d boards",
                            HS_MOST_BOARDS);
    }
    HS_ALLOCATE(compiler, model->sources, 1 + boards);
    model->sources[model->source_count++] = (hs_power_source){.group = power,
                                                              .spec = power->values,
                                                              .fed_from = HS_NONE,
                                                              .used = boards == 0,
                                                              .key = hs_key(model->scenario->seed, 'b')};
    HS_EACH_CHILD (group, power, "boards") {
        HS_TRY(add_board(compiler, group));
    }
    for (const hs_power_source *source = model->sources + (boards > 0);
         source < model->sources + model->source_count; source++) {
        model->electrical.generator_start_s =
            hs_max(model->electrical.generator_start_s,
                   source->fed_from == HS_NONE ? source->spec->generator_start_s : 0);
    }
    model->physical[HS_OF_BOARD] = boards;
    for (const hs_group *group = compiler->root; group != NULL; group = hs_group_walk(group)) {
        HS_TRY(hs_wiring_spec_of(group) != NULL ? check_wiring(compiler, group) : HS_OK);
    }
    return HS_OK;
}
