/* The turns that threads take on a provider's core. */
#include "provider.h"

bool init_turns(turns *self)
{
    *self = (turns){.asked = 0};
    return pthread_mutex_init(&self->lock, NULL) == 0 && pthread_cond_init(&self->next_turn, NULL) == 0 &&
           pthread_cond_init(&self->has_news, NULL) == 0;
}

void destroy_turns(turns *self)
{
    pthread_cond_destroy(&self->has_news);
    pthread_cond_destroy(&self->next_turn);
    pthread_mutex_destroy(&self->lock);
}

static void stand_in_line(turns *self)
{
    const uint64_t mine = self->asked++;
    while (self->ended != mine)
        pthread_cond_wait(&self->next_turn, &self->lock);
}

static void call_next(turns *self)
{
    self->ended++;
    pthread_cond_broadcast(&self->next_turn);
}

void begin_turn(turns *self)
{
    pthread_mutex_lock(&self->lock);
    stand_in_line(self);
    pthread_mutex_unlock(&self->lock);
}

void end_turn(turns *self)
{
    pthread_mutex_lock(&self->lock);
    call_next(self);
    pthread_mutex_unlock(&self->lock);
}

void await_news(turns *self)
{
    pthread_mutex_lock(&self->lock);
    call_next(self);
    for (const uint64_t known = self->news; self->news == known;)
        pthread_cond_wait(&self->has_news, &self->lock);
    stand_in_line(self);
    pthread_mutex_unlock(&self->lock);
}

void announce_news(turns *self)
{
    pthread_mutex_lock(&self->lock);
    self->news++;
    pthread_cond_broadcast(&self->has_news);
    pthread_mutex_unlock(&self->lock);
}
