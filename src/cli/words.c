#include "cli/words.h"

#include <string.h>

static bool make_room(hs_words *words) {
    if (words->count + 1 < words->room) {
        return true;
    }
    const size_t room = 2 * words->room + 16;
    char **items = hs_arena_grow(words->arena, words->items, words->count, room, sizeof *items);
    if (items == NULL) {
        return false;
    }
    words->items = items;
    words->room = room;
    return true;
}

void hs_words_add(hs_words *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *word = hs_arena_format_list(words->arena, format, arguments);
    va_end(arguments);
    words->cut = words->cut || word == NULL || !make_room(words);
    if (!words->cut) {
        words->items[words->count++] = word;
    }
}

static bool is_among(const char *name, const char *const *names) {
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

void hs_words_pass_on(hs_words *words, const hs_call *call, const char *const *names) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const hs_argument *argument = &call->arguments[i];
        const hs_option *option = argument->option;
        if (!argument->given || !is_among(option->name, names)) {
            continue;
        }
        const bool continues = i > 0 && argument[-1].option == option && !option->repeats; /* B of "A B" */
        if (option->takes == HS_TAKES_NOTHING) {
            hs_words_add(words, "%s", option->name);
        } else if (continues) {
            hs_words_add(words, "%s", argument->text);
        } else {
            hs_words_add(words, "%s=%s", option->name, argument->text);
        }
    }
}

void hs_text_add_shell_word(hs_text *text, const char *word) {
    hs_text_add(text, " '");
    for (; *word != '\0'; word++) {
        hs_text_add(text, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    hs_text_add(text, "'");
}
