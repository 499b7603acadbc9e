#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "io/table/records.h"
#include "io/text_file.h"

enum { LINES_SAMPLED = 400 };

/* In order of preference: a comma may also be a decimal mark, and spaces are everywhere. */
static const char candidates[] = "\t;|, ";

typedef struct {
    size_t marks; /* on the latest line */
    size_t run;
    size_t longest_run;
    size_t lines_marked;
} tally;

static size_t count_unquoted(const char *line, char delimiter) {
    size_t count = 0;
    bool quoted = false;
    for (; *line != '\0'; line++) {
        quoted ^= *line == '"';
        count += !quoted && *line == delimiter;
    }
    return count;
}

/* Only a space before a number counts, so that "73.9 W" stays one cell. */
static size_t count_spaces_before_numbers(const char *line) {
    size_t count = 0;
    for (line += strspn(line, " "); *line != '\0'; line++) {
        count += line[0] == ' ' && (isdigit((unsigned char)line[1]) || line[1] == '-');
    }
    return count;
}

static void tally_line(tally *tallies, const char *line) {
    for (size_t i = 0; candidates[i] != '\0'; i++) {
        tally *t = &tallies[i];
        const size_t marks =
            candidates[i] == ' ' ? count_spaces_before_numbers(line) : count_unquoted(line, candidates[i]);
        t->run = marks == 0 ? 0 : (marks == t->marks ? t->run : 0) + 1;
        t->marks = marks;
        t->lines_marked += marks > 0;
        t->longest_run = t->run > t->longest_run ? t->run : t->longest_run;
    }
}

static char choose(const tally *tallies, size_t line_count) {
    char best = ',';
    size_t longest_run = 0;
    for (size_t i = 0; candidates[i] != '\0'; i++) {
        const bool common = 3 * tallies[i].lines_marked >= line_count;
        const bool eligible = candidates[i] != ' ' || longest_run == 0;
        if (common && eligible && tallies[i].longest_run > longest_run) {
            best = candidates[i];
            longest_run = tallies[i].longest_run;
        }
    }
    return best;
}

hs_status hs_delimiter_find(const char *path, char *delimiter, hs_error *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode)) {
        return HS_REFUSE(error, "%s: a data file is read more than once, so it cannot be a pipe or a device",
                         path);
    }
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(path, &stream, error));
    tally tallies[sizeof candidates] = {{0}};
    size_t line_count = 0;
    hs_status status = HS_OK;
    char *line = NULL;
    while (line_count < LINES_SAMPLED && (status = hs_text_stream_line(stream, &line, error)) == HS_OK &&
           line != NULL) {
        if (line[strspn(line, candidates)] != '\0' && line[0] != '#') {
            tally_line(tallies, line);
            line_count++;
        }
    }
    hs_text_stream_close(stream);
    *delimiter = choose(tallies, line_count);
    return status;
}
