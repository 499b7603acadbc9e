/* A web server for one person's browser. It listens on loopback only, answers only under its own address,
   takes a POST only from its own page, and handles one request at a time on a thread of its own. */
#ifndef HS_LAB_HTTP_SERVER_H
#define HS_LAB_HTTP_SERVER_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

enum { HS_HTTP_MOST_BODY_BYTES = 32 << 10 };
enum { HS_HTTP_OK = 200, HS_HTTP_BAD_REQUEST = 400, HS_HTTP_NOT_FOUND = 404, HS_HTTP_SERVER_ERROR = 500 };

typedef struct {
    unsigned status;
    const char *type; /* NULL for plain text */
    char *text;       /* the server frees it; NULL if memory ran out */
} hs_http_reply;

/* `body` is NULL for a GET, and the JSON that was sent for a POST. */
typedef hs_http_reply hs_http_handler(void *context, const char *path, json_t *body);

typedef struct {
    hs_http_handler *handle;
    void *context;
    uint16_t port; /* 0 asks for any free one, which hs_http_start then puts here */
    struct MHD_Daemon *daemon;
} hs_http_server;

/* The server must stay where it is until it has been stopped. */
hs_status hs_http_start(hs_http_server *server, hs_error *error);

/* Waits for the request in hand. Harmless on a server that did not start. */
void hs_http_stop(hs_http_server *server);

static inline hs_http_reply hs_http_refusal(unsigned status, const char *message) {
    hs_text text = {0};
    hs_text_add_mended(&text, message);
    return (hs_http_reply){.status = status, .text = text.data};
}

#endif
