/* A fork waits for the operations under way, and its child closes the board's device at once.
 *
 * A child that kept the descriptor would share its parent's lock. It would then keep the core locked for ever if the
 * parent died in an operation, and would still reach the core after it had given up its rights. */
#define _POSIX_C_SOURCE 200809L
#include "provider.h"

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static provider *watched; /* a process has a provider for each library context that loads it */
static pthread_rwlock_t delays = PTHREAD_RWLOCK_INITIALIZER; /* each reader keeps a fork back */
static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool has_handlers;

/* A fork that waits has the list's lock, so no later reader keeps it waiting. */
void delay_forks(void)
{
    pthread_mutex_lock(&list_lock);
    pthread_rwlock_rdlock(&delays);
    pthread_mutex_unlock(&list_lock);
}

void allow_forks(void)
{
    pthread_rwlock_unlock(&delays);
}

static void take_turns(void)
{
    pthread_mutex_lock(&list_lock);
    pthread_rwlock_wrlock(&delays);
    pthread_rwlock_unlock(&delays);
    for (provider *each = watched; each; each = each->next) {
        begin_turn(&each->turns);
        each->is_forking = true;
        while (each->operations)
            await_news(&each->turns);
        each->is_forking = false;
    }
}

static void end_turns(void)
{
    for (provider *each = watched; each; each = each->next) {
        announce_news(&each->turns);
        end_turn(&each->turns);
    }
    pthread_mutex_unlock(&list_lock);
}

static void begin_child(void)
{
    for (provider *each = watched; each; each = each->next) {
        let_go_of_board(each);
        init_turns(&each->turns); /* the threads that wait for a turn have stayed in the parent */
    }
    pthread_mutex_unlock(&list_lock);
}

/* The C library drops the handlers if it unloads this module. */
static void add_handlers(void)
{
    has_handlers = pthread_atfork(take_turns, end_turns, begin_child) == 0;
}

bool watch_forks(provider *self)
{
    if (pthread_once(&once, add_handlers) != 0 || !has_handlers)
        return false;
    pthread_mutex_lock(&list_lock);
    self->next = watched;
    watched = self;
    pthread_mutex_unlock(&list_lock);
    return true;
}

void stop_watching_forks(provider *self)
{
    pthread_mutex_lock(&list_lock);
    provider **link = &watched;
    while (*link && *link != self)
        link = &(*link)->next;
    if (*link)
        *link = self->next;
    pthread_mutex_unlock(&list_lock);
}
