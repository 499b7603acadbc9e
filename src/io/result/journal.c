/* A line that names the sweep, then records in the order finished. A record is a head, the numbers, the
   traces, and the texts each with its NUL. Only the machine that wrote it needs to read it. */
#include "io/result/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"
#include "base/random.h"
#include "base/threads.h"

static const char MAGIC[] = "heatsoak journal ";

typedef struct {
    uint64_t checksum; /* of all that follows it */
    uint32_t number;
    uint32_t size; /* of the body */
} record_head;

struct hs_journal {
    const hs_case_table *table;
    char path[PATH_MAX];
    int file;
    off_t *offsets; /* by case, from the shard's first; 0 for one not yet done */
    hs_lock lock;
    off_t end;
    size_t count;
};

static hs_status fail_to(const char *verb, const hs_journal *journal, hs_error *error) {
    return HS_FAIL(error, "cannot %s %s: %s", verb, journal->path, hs_errno_reason(errno).text);
}

static bool read_at(int file, void *bytes, size_t size, off_t offset) {
    errno = EIO; /* stands if the file is too short */
    return pread(file, bytes, size, offset) == (ssize_t)size;
}

static bool write_at(int file, const char *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = pwrite(file, bytes + done, size - done, offset + (off_t)done);
        if (written <= 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

static uint64_t checksum(record_head head, const char *body) {
    uint64_t sum = hs_key(head.number, head.size);
    for (size_t at = 0; at < head.size; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, body + at, hs_min_size(sizeof word, head.size - at));
        sum = hs_key(sum, word);
    }
    return sum;
}

static size_t numbers_size(const hs_case_table *table) {
    return table->column_count * sizeof(double);
}

static size_t fixed_size(const hs_case_table *table) {
    return numbers_size(table) + table->trace_length * sizeof(float);
}

/* NULL unless a whole record lies between `offset` and the journal's end. */
static const char *read_record(const hs_journal *journal, off_t offset, hs_arena *arena, record_head *head) {
    const off_t start = offset + (off_t)sizeof *head;
    if (!read_at(journal->file, head, sizeof *head, offset) || head->size > journal->end - start ||
        head->size < fixed_size(journal->table)) {
        return NULL;
    }
    char *body = HS_NEW(arena, char, (size_t)head->size + 1);
    return body != NULL && read_at(journal->file, body, head->size, start) &&
                   checksum(*head, body) == head->checksum
               ? body
               : NULL;
}

static void note_record(hs_journal *journal, size_t number, off_t offset) {
    off_t *slot = &journal->offsets[number - hs_case_table_first(journal->table)];
    journal->count += *slot == 0;
    *slot = offset;
}

/* Returns where the last whole record ends. */
static off_t find_records(hs_journal *journal, off_t offset) {
    const size_t first = hs_case_table_first(journal->table);
    for (;;) {
        hs_arena arena = {0};
        record_head head = {0};
        const bool whole = read_record(journal, offset, &arena, &head) != NULL;
        hs_arena_free(&arena);
        if (!whole || head.number < first || head.number - first >= hs_case_table_count(journal->table)) {
            return offset;
        }
        note_record(journal, head.number, offset);
        offset += (off_t)(sizeof head + head.size);
    }
}

static hs_status take_up(hs_journal *journal, bool fresh, hs_error *error) {
    const hs_case_table *table = journal->table;
    char title[128];
    char found[sizeof title] = "";
    const size_t length = (size_t)snprintf(title, sizeof title, "%s%s %08zu/%08zu\n", MAGIC,
                                           table->fingerprint.text, table->shard, table->shards);
    const size_t present = hs_min_size(length, (size_t)journal->end);
    if (!read_at(journal->file, found, present, 0)) {
        return fail_to("read", journal, error);
    }
    if (memcmp(found, MAGIC, hs_min_size(present, sizeof MAGIC - 1)) != 0) {
        return HS_REFUSE(error, "%s is in the way of the sweep's journal; move it, or choose another output",
                         journal->path);
    }
    const bool resume = !fresh && (size_t)journal->end > length;
    if (resume && memcmp(found, title, length) != 0) {
        return HS_REFUSE(
            error,
            "%s holds unfinished work of a different sweep: the scenario, a data file, an option or the "
            "program has changed. Undo the change to resume, add --fresh to discard that work, or choose "
            "another output",
            journal->path);
    }
    journal->end = resume ? find_records(journal, (off_t)length) : (off_t)length;
    /* Cut first, so that old records never stand under a new title. */
    if (ftruncate(journal->file, resume ? journal->end : 0) != 0 ||
        (!resume && !write_at(journal->file, title, length, 0))) {
        return fail_to("write", journal, error);
    }
    return HS_OK;
}

static hs_status open_file(hs_journal *journal, const char *output, hs_error *error) {
    if (snprintf(journal->path, sizeof journal->path, "%s" HS_JOURNAL_ENDING, output) >=
        (int)sizeof journal->path) {
        return HS_REFUSE(error, "the output's path is too long");
    }
    journal->file = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (journal->file < 0) {
        return fail_to("write", journal, error);
    }
    /* Some cluster file systems have no locks, and fail in other ways; the work goes on without one. */
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(journal->file, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN)) {
        return HS_FAIL(error, "another process is working on %s", output);
    }
    struct stat facts;
    if (fstat(journal->file, &facts) != 0) {
        return fail_to("read", journal, error);
    }
    journal->end = facts.st_size;
    return HS_OK;
}

static void release(hs_journal *journal) {
    if (journal->file >= 0) {
        (void)close(journal->file);
    }
    free(journal->offsets);
    free(journal);
}

hs_status hs_journal_open(const char *output, const hs_case_table *table, bool fresh, hs_journal **journal,
                          hs_error *error) {
    hs_journal *made = malloc(sizeof *made);
    if (made == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    *made = (hs_journal){.table = table,
                         .file = -1,
                         .offsets = calloc(hs_case_table_count(table), sizeof(off_t)),
                         .lock = HS_LOCK_INITIALISER};
    hs_status status = made->offsets != NULL ? open_file(made, output, error) : HS_OUT_OF_MEMORY(error);
    status = status == HS_OK ? take_up(made, fresh, error) : status;
    if (status != HS_OK) {
        release(made);
        return status;
    }
    *journal = made;
    return HS_OK;
}

void hs_journal_close(hs_journal *journal, bool finished) {
    if (journal != NULL) {
        if (finished || journal->count == 0) {
            (void)unlink(journal->path);
        }
        release(journal);
    }
}

const hs_case_table *hs_journal_table(const hs_journal *journal) {
    return journal->table;
}

size_t hs_journal_count(const hs_journal *journal) {
    return journal->count;
}

bool hs_journal_has(const hs_journal *journal, size_t number) {
    return journal->offsets[number - hs_case_table_first(journal->table)] != 0;
}

static char *encode(const hs_case_row *row, size_t *size) {
    const hs_case_table *table = row->table;
    size_t body_size = fixed_size(table);
    for (size_t i = 0; i < table->column_count; i++) {
        body_size += strlen(row->texts[i]) + 1;
    }
    *size = sizeof(record_head) + body_size;
    char *record = body_size <= INT32_MAX ? malloc(*size) : NULL;
    if (record == NULL) {
        return NULL;
    }
    char *body = record + sizeof(record_head);
    memcpy(body, row->numbers, numbers_size(table));
    memcpy(body + numbers_size(table), row->traces, fixed_size(table) - numbers_size(table));
    char *next = body + fixed_size(table);
    for (size_t i = 0; i < table->column_count; i++) {
        next = stpcpy(next, row->texts[i]) + 1;
    }
    record_head head = {.number = (uint32_t)row->number, .size = (uint32_t)body_size};
    head.checksum = checksum(head, body);
    memcpy(record, &head, sizeof head);
    return record;
}

hs_status hs_journal_put(hs_journal *journal, const hs_case_row *row, hs_error *error) {
    size_t size = 0;
    char *record = encode(row, &size);
    if (record == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_LOCK(&journal->lock);
    const hs_status status =
        write_at(journal->file, record, size, journal->end) ? HS_OK : fail_to("write", journal, error);
    if (status == HS_OK) {
        note_record(journal, row->number, journal->end);
        journal->end += (off_t)size;
    }
    HS_UNLOCK(&journal->lock);
    free(record);
    return status;
}

hs_status hs_journal_get(const hs_journal *journal, size_t number, hs_case_row *row, hs_error *error) {
    const hs_case_table *table = journal->table;
    HS_TRY(hs_case_row_create(table, number, row, error));
    record_head head;
    const char *body =
        read_record(journal, journal->offsets[number - hs_case_table_first(table)], &row->arena, &head);
    if (body == NULL) {
        return HS_FAIL(error, "cannot read case %zu back from %s", number, journal->path);
    }
    memcpy(row->numbers, body, numbers_size(table));
    memcpy(row->traces, body + numbers_size(table), fixed_size(table) - numbers_size(table));
    for (size_t i = 0, at = fixed_size(table); i < table->column_count && at < head.size; i++) {
        row->texts[i] = body + at;
        at += strlen(body + at) + 1;
    }
    return HS_OK;
}

hs_status hs_journal_visit(const hs_journal *journal, hs_row_visitor *visit, void *context, hs_error *error) {
    const size_t first = hs_case_table_first(journal->table);
    const size_t end = first + hs_case_table_count(journal->table);
    for (size_t number = first; number < end; number++) {
        HS_SCOPED(hs_case_row_free) hs_case_row row;
        HS_TRY(hs_journal_get(journal, number, &row, error));
        HS_TRY(visit(context, &row, error));
    }
    return HS_OK;
}
