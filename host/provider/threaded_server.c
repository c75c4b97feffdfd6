/* A TLS server that shakes hands in several threads at once, which s_server never does. It knows nothing of Sabrium.
 *
 *     threaded_server CERTIFICATE KEY GROUP THREADS
 *
 * Like `s_server -rev`, it announces its port on loopback and answers a line with its reverse. SIGTERM ends it. */
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 256 };

static SSL_CTX *context;
static int listener;
static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;
static int shaking_hands, most_at_once;

static void require(int holds, const char *step)
{
    if (holds)
        return;
    fprintf(stderr, "cannot %s\n", step);
    ERR_print_errors_fp(stderr);
    exit(EXIT_FAILURE);
}

static void count_handshakes(int change)
{
    pthread_mutex_lock(&counting);
    shaking_hands += change;
    if (shaking_hands > most_at_once)
        most_at_once = shaking_hands;
    pthread_mutex_unlock(&counting);
}

static void answer(SSL *connection)
{
    char line[256] = "", reversed[sizeof line];
    if (SSL_read(connection, line, sizeof line - 1) <= 0)
        return;
    const size_t length = strcspn(line, "\n");
    for (size_t i = 0; i < length; i++)
        reversed[i] = line[length - 1 - i];
    reversed[length] = '\n';
    if (SSL_write(connection, reversed, (int)length + 1) > 0 && SSL_shutdown(connection) == 0)
        while (SSL_read(connection, line, sizeof line) > 0) /* until the client has closed too */
            continue;
}

static void *serve(void *unused)
{
    for (int peer; (peer = accept(listener, NULL, NULL)) >= 0; close(peer)) {
        SSL *connection = SSL_new(context);
        require(connection && SSL_set_fd(connection, peer), "set up a connection");
        count_handshakes(1);
        const int accepted = SSL_accept(connection);
        count_handshakes(-1);
        if (accepted > 0)
            answer(connection);
        ERR_print_errors_fp(stderr);
        SSL_free(connection);
    }
    return unused;
}

static void listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    require(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
                listen(listener, MAX_THREADS) == 0 && getsockname(listener, (struct sockaddr *)&address, &size) == 0,
            "listen");
    printf("ACCEPT 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
}

int main(int count, char **arguments)
{
    const int thread_count = count == 5 ? atoi(arguments[4]) : 0;
    require(thread_count > 0 && thread_count <= MAX_THREADS, "start without CERTIFICATE KEY GROUP THREADS");
    context = SSL_CTX_new(TLS_server_method());
    require(context && SSL_CTX_use_certificate_chain_file(context, arguments[1]) &&
                SSL_CTX_use_PrivateKey_file(context, arguments[2], SSL_FILETYPE_PEM) &&
                SSL_CTX_set1_groups_list(context, arguments[3]),
            "set up TLS");

    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    signal(SIGPIPE, SIG_IGN);
    listen_on_loopback();

    pthread_t threads[MAX_THREADS];
    for (int i = 0; i < thread_count; i++)
        require(pthread_create(&threads[i], NULL, serve, NULL) == 0, "start a thread");
    int received;
    sigwait(&ending, &received);
    shutdown(listener, SHUT_RDWR); /* wakes every accept */
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    SSL_CTX_free(context);
    printf("At once: %d\n", most_at_once);
    return EXIT_SUCCESS;
}
