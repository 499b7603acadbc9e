#include "lab/http_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <microhttpd.h>

#include "base/numeric.h"
#include "base/text.h"

enum { MOST_CONNECTIONS = 32, IDLE_SECONDS = 30, HTTP_PORT = 80 };

static const char *const SAFETY_HEADERS[][2] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                                "img-src data: blob:; connect-src 'self'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

typedef struct {
    size_t size;
    char bytes[HS_HTTP_MOST_BODY_BYTES];
} upload;

static const char *header(struct MHD_Connection *connection, const char *name) {
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value != NULL ? value : "";
}

/* Any other name may be a stranger's, pointed at this machine so that their page can read the answers. */
static bool is_own_host(const hs_http_server *server, const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; i < HS_COUNT_OF(names); i++) {
        char own[32];
        (void)snprintf(own, sizeof own, "%s:%u", names[i], server->port);
        if (strcasecmp(host, own) == 0 || (server->port == HTTP_PORT && strcasecmp(host, names[i]) == 0)) {
            return true;
        }
    }
    return false;
}

static bool is_origin_of(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0;
}

/* Judges a request by its headers, before any of its body is read. A status of 0 lets it in. */
static hs_http_reply screen(const hs_http_server *server, struct MHD_Connection *connection,
                            const char *method) {
    const bool is_post = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    if (!is_own_host(server, host)) {
        return hs_http_refusal(MHD_HTTP_FORBIDDEN, "the Host must be 127.0.0.1 or localhost, with this port");
    }
    if ((is_post || *origin != '\0') && !is_origin_of(origin, host)) {
        return hs_http_refusal(MHD_HTTP_FORBIDDEN, "the Origin must be this server's own page");
    }
    if (!is_post && strcmp(method, MHD_HTTP_METHOD_GET) != 0) {
        return hs_http_refusal(MHD_HTTP_NOT_IMPLEMENTED, "only GET and POST are served");
    }
    if (*header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING) != '\0') {
        return hs_http_refusal(MHD_HTTP_LENGTH_REQUIRED, "a request must give its Content-Length");
    }
    if (strtoull(header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10) > HS_HTTP_MOST_BODY_BYTES) {
        return hs_http_refusal(413,
                               "the request is too large"); /* whose name varies with the library's version */
    }
    return (hs_http_reply){0};
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, hs_http_reply reply) {
    struct MHD_Response *response =
        reply.text != NULL
            ? MHD_create_response_from_buffer(strlen(reply.text), reply.text, MHD_RESPMEM_MUST_FREE)
            : NULL;
    if (response == NULL) {
        free(reply.text);
        return MHD_NO;
    }
    bool ready =
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                                reply.type != NULL ? reply.type : "text/plain; charset=utf-8") == MHD_YES;
    for (size_t i = 0; ready && i < HS_COUNT_OF(SAFETY_HEADERS); i++) {
        ready = MHD_add_response_header(response, SAFETY_HEADERS[i][0], SAFETY_HEADERS[i][1]) == MHD_YES;
    }
    const enum MHD_Result result = ready ? MHD_queue_response(connection, reply.status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static hs_http_reply answer_post(const hs_http_server *server, const char *path, const upload *body) {
    json_t *json = json_loadb(body->bytes, body->size, JSON_REJECT_DUPLICATES, NULL);
    if (json == NULL) {
        return hs_http_refusal(MHD_HTTP_BAD_REQUEST, "the request is not JSON");
    }
    const hs_http_reply reply = server->handle(server->context, path, json);
    json_decref(json);
    return reply;
}

/* Called once with the headers, once with each piece of the body, and once more at its end. */
static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *piece, size_t *piece_size,
                             void **state) {
    (void)version;
    const hs_http_server *server = context;
    upload *body = *state;
    if (body == NULL) {
        const hs_http_reply refusal = screen(server, connection, method);
        if (refusal.status != 0) {
            return send_reply(connection, refusal);
        }
        *state = calloc(1, sizeof *body);
        return *state != NULL ? MHD_YES : MHD_NO;
    }
    if (*piece_size > sizeof body->bytes - body->size) {
        return MHD_NO;
    }
    if (*piece_size > 0) {
        memcpy(body->bytes + body->size, piece, *piece_size);
        body->size += *piece_size;
        *piece_size = 0;
        return MHD_YES;
    }
    return send_reply(connection, strcmp(method, MHD_HTTP_METHOD_POST) == 0
                                      ? answer_post(server, path, body)
                                      : server->handle(server->context, path, NULL));
}

static void forget(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason) {
    (void)context;
    (void)connection;
    (void)reason;
    free(*state);
    *state = NULL;
}

/* Opened here rather than by the library, which does not say why it could not. */
static hs_status listen_on_loopback(uint16_t *port, int *listener, hs_error *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int yes = 1;
    *listener = socket(AF_INET, SOCK_STREAM, 0);
    if (*listener >= 0 && setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(*listener, (struct sockaddr *)&address, size) == 0 && listen(*listener, MOST_CONNECTIONS) == 0 &&
        getsockname(*listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return HS_OK;
    }
    const hs_status status =
        HS_FAIL(error, "cannot listen on 127.0.0.1, port %u: %s", *port, strerror(errno));
    if (*listener >= 0) {
        (void)close(*listener);
    }
    return status;
}

hs_status hs_http_start(hs_http_server *server, hs_error *error) {
    int listener = -1;
    HS_TRY(listen_on_loopback(&server->port, &listener, error));
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, serve, server, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    return server->daemon != NULL ? HS_OK : HS_FAIL(error, "cannot start the web server");
}

void hs_http_stop(hs_http_server *server) {
    if (server->daemon != NULL) {
        MHD_stop_daemon(server->daemon);
        server->daemon = NULL;
    }
}
