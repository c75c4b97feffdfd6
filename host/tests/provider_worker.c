/* A long-lived user of the provider, which does what each line of its input says and answers with a line.
 *
 *     ML-KEM-512    the start of the public key that a fixed seed gives under this or another algorithm
 *     key           loads the ML-KEM-512 key in the file SABRIUM_TEST_KEY. Then the others, in place of making a key,
 *                   decapsulate zeros with it and give the start of the secret
 *     free          frees that key
 *     fork          a child takes the next lines, until `exit`
 *     idle          forks a child that does nothing, and lives until the input is closed
 *     race          forks children that make keys, while two threads make them too
 *     overtake      forks a child that uses the loaded key, just as a thread begins the first use of it
 *     crowd         five threads make two keys each
 *     busy          five threads begin to make keys without a pause, until `rest`
 *     daemon        closes every descriptor, gives their numbers to a file, makes a key, and gives that file's size */
#define _GNU_SOURCE
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RACE_ROUNDS = 3, CROWD = 5, PATIENCE_SECONDS = 600, FIRST_DESCRIPTOR = 3, LAST_DESCRIPTOR = 63 };

static void require(int holds)
{
    if (!holds) {
        ERR_print_errors_fp(stderr);
        _exit(EXIT_FAILURE);
    }
}

static EVP_PKEY *loaded;

static void load_key(void)
{
    BIO *file = BIO_new_file(getenv("SABRIUM_TEST_KEY"), "r");
    require((loaded = PEM_read_bio_PrivateKey(file, NULL, NULL, NULL)) != NULL);
    BIO_free(file);
}

static unsigned long long decapsulate(void)
{
    static const unsigned char ZEROS[768];
    unsigned long long secret[4];
    size_t length = sizeof secret;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(loaded, NULL);
    require(EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
            EVP_PKEY_decapsulate(context, (unsigned char *)secret, &length, ZEROS, sizeof ZEROS) > 0);
    EVP_PKEY_CTX_free(context);
    return secret[0];
}

static unsigned long long generate(const char *algorithm)
{
    if (loaded)
        return decapsulate();
    unsigned char seed[64] = {1}, public_key[3000];
    const OSSL_PARAM parameters[] = {OSSL_PARAM_octet_string("seed", seed, strstr(algorithm, "KEM") ? 64 : 32),
                                     OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    EVP_PKEY *key = NULL;
    require(EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_params(context, parameters) > 0 &&
            EVP_PKEY_generate(context, &key) > 0 &&
            EVP_PKEY_get_octet_string_param(key, "pub", public_key, sizeof public_key, NULL));
    EVP_PKEY_free(key);
    EVP_PKEY_CTX_free(context);
    unsigned long long part;
    memcpy(&part, public_key + 32, sizeof part);
    return part;
}

static void await(pid_t child)
{
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void *keep_generating(void *expected)
{
    for (int i = 0; i < RACE_ROUNDS; i++)
        require(generate("ML-KEM-512") == *(unsigned long long *)expected);
    return NULL;
}

static unsigned long long race(void)
{
    unsigned long long expected = generate("ML-KEM-512");
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        require(pthread_create(&threads[i], NULL, keep_generating, &expected) == 0);
    for (int i = 0; i < RACE_ROUNDS; i++) {
        usleep(5000); /* so that a thread is likely to be in the core */
        const pid_t child = fork();
        if (child == 0) {
            alarm(PATIENCE_SECONDS);
            _exit(generate("ML-KEM-512") != expected);
        }
        await(child);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return expected;
}

static sem_t fork_is_near;
static int delays_fork;

/* It is registered before the provider's handler, so it runs after that. */
static void let_a_thread_begin(void)
{
    if (delays_fork) {
        sem_post(&fork_is_near);
        usleep(200000);
    }
}

static void *use_once_the_fork_is_near(void *answer)
{
    sem_wait(&fork_is_near);
    *(unsigned long long *)answer = decapsulate();
    return NULL;
}

static unsigned long long overtake(void)
{
    unsigned long long answer;
    pthread_t thread;
    require(sem_init(&fork_is_near, 0, 0) == 0 &&
            pthread_create(&thread, NULL, use_once_the_fork_is_near, &answer) == 0);
    delays_fork = 1;
    const pid_t child = fork();
    delays_fork = 0;
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        decapsulate();
        _exit(EXIT_SUCCESS);
    }
    await(child);
    pthread_join(thread, NULL);
    return answer;
}

static pthread_t workers[CROWD];
static pthread_barrier_t ready;
static int is_busy;

static void *work(void *key)
{
    pthread_barrier_wait(&ready);
    *(unsigned long long *)key = generate("ML-KEM-512");
    do
        require(generate("ML-KEM-512") == *(unsigned long long *)key);
    while (__atomic_load_n(&is_busy, __ATOMIC_RELAXED));
    return key;
}

static void start_work(int without_end)
{
    static unsigned long long keys[CROWD];
    is_busy = without_end;
    require(pthread_barrier_init(&ready, NULL, CROWD) == 0);
    for (int i = 0; i < CROWD; i++)
        require(pthread_create(&workers[i], NULL, work, &keys[i]) == 0);
}

static unsigned long long end_work(void)
{
    __atomic_store_n(&is_busy, 0, __ATOMIC_RELAXED);
    unsigned long long first = 0;
    for (int i = 0; i < CROWD; i++) {
        void *key;
        pthread_join(workers[i], &key);
        first = i ? first : *(unsigned long long *)key;
        require(*(unsigned long long *)key == first);
    }
    pthread_barrier_destroy(&ready);
    return first;
}

static unsigned long long become_a_daemon(void)
{
    const int file = fileno(tmpfile());
    for (int number = FIRST_DESCRIPTOR; number <= LAST_DESCRIPTOR; number++)
        dup2(file, number);
    generate("ML-KEM-512");
    for (int number = FIRST_DESCRIPTOR; number <= LAST_DESCRIPTOR; number++)
        require(lseek(number, 0, SEEK_END) >= 0);
    return (unsigned long long)lseek(file, 0, SEEK_END);
}

int main(void)
{
    setvbuf(stdin, NULL, _IONBF, 0);
    require(pthread_atfork(let_a_thread_begin, NULL, NULL) == 0);
    for (char line[32]; scanf("%31s%*c", line) == 1 && strcmp(line, "exit") != 0; fflush(stdout)) {
        unsigned long long answer = 0;
        if (strcmp(line, "fork") == 0) {
            const pid_t child = fork();
            if (child)
                await(child);
        } else if (strcmp(line, "key") == 0) {
            load_key();
        } else if (strcmp(line, "free") == 0) {
            EVP_PKEY_free(loaded);
            loaded = NULL;
        } else if (strcmp(line, "idle") == 0) {
            if (fork() == 0)
                _exit(close(STDOUT_FILENO) || poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, -1) < 0);
        } else if (strcmp(line, "race") == 0) {
            answer = race();
        } else if (strcmp(line, "overtake") == 0) {
            answer = overtake();
        } else if (strcmp(line, "crowd") == 0) {
            start_work(0);
            answer = end_work();
        } else if (strcmp(line, "busy") == 0) {
            start_work(1);
        } else if (strcmp(line, "rest") == 0) {
            answer = end_work();
        } else {
            answer = strcmp(line, "daemon") == 0 ? become_a_daemon() : generate(line);
        }
        printf("%llu\n", answer);
    }
    return EXIT_SUCCESS;
}
