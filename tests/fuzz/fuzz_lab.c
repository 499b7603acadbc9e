/* A request to the lab, past the HTTP library: a line with the path, and then the JSON of a POST. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/harness.h"
#include "lab/lab.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static hs_lab lab = {.most_wall_s = 0.02};
    hs_error error = {0};
    REQUIRE(lab.scenario_count > 0 || hs_lab_open(&lab, NULL, &error) == HS_OK);

    char *path = input_text(data, size);
    char *rest = path + strcspn(path, "\n");
    json_t *body = json_loads(rest, JSON_DECODE_ANY, NULL);
    *rest = '\0';
    const hs_http_reply reply = hs_lab_answer(&lab, path, body);
    REQUIRE(reply.text != NULL);
    require(reply.status != HS_HTTP_SERVER_ERROR, reply.text);
    free(reply.text);
    json_decref(body);
    free(path);
    return 0;
}
