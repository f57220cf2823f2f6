/* A thermostat's main loop: events wait in a ring, a state machine takes them, and its commands wait in another. */
#include "../common/random.h"

#define RING(Name, name, T, N)                         \
    typedef struct {                                   \
        T items[N];                                    \
        uint32_t head, used;                           \
    } Name;                                            \
    static bool push_##name(Name *r, T item) {         \
        if (r->used == N)                              \
            return false;                              \
        r->items[(r->head + r->used++) % N] = item;    \
        return true;                                   \
    }                                                  \
    static bool pop_##name(Name *r, T *item) {         \
        if (r->used == 0)                              \
            return false;                              \
        *item = r->items[r->head];                     \
        r->head = (r->head + 1) % N;                   \
        r->used--;                                     \
        return true;                                   \
    }

enum { TICK, READING, KEY, FAULT };
typedef struct {
    uint8_t kind;
    union { int16_t degrees; uint8_t code, source; };
} Event;

enum { HEAT, STOP, BEEP, SHOW };
typedef struct {
    uint8_t kind;
    union { uint8_t power, times; int16_t number; };
} Command;

RING(Events, event, Event, 16)
RING(Commands, command, Command, 8)

enum { OFF, IDLE, HEATING, LOCKED };
typedef struct {
    uint8_t mode;
    union { uint8_t ticks, left; };
    int16_t target;
    Commands commands;
    uint32_t lost;
} Thermostat;

static void order(Thermostat *t, Command c) {
    if (!push_command(&t->commands, c))
        t->lost++;
}

static void press(Thermostat *t, uint8_t code) {
    switch (code) {
    case 0:
        t->mode = t->mode == OFF ? IDLE : OFF;
        order(t, (Command){.kind = STOP});
        break;
    case 1: case 2: case 3:
        if (t->target < 300)
            t->target += 5;
        order(t, (Command){SHOW, .number = t->target});
        break;
    case 4: case 5: case 6:
        if (t->target > 50)
            t->target -= 5;
        order(t, (Command){SHOW, .number = t->target});
        break;
    default:
        order(t, (Command){BEEP, .times = 1});
    }
}

static void handle(Thermostat *t, Event e) {
    switch (e.kind) {
    case TICK:
        if (t->mode == HEATING) {
            if (t->ticks < 20) {
                t->ticks++;
            } else {
                t->mode = LOCKED;
                t->left = 3;
                order(t, (Command){.kind = STOP});
            }
        } else if (t->mode == LOCKED) {
            if (t->left == 0)
                t->mode = IDLE;
            else
                t->left--;
        }
        break;
    case READING: {
        int32_t short_by = t->target - e.degrees;
        if (t->mode == IDLE && short_by > 10) {
            t->mode = HEATING;
            t->ticks = 0;
            order(t, (Command){HEAT, .power = short_by < 100 ? short_by : 100});
        } else if (t->mode == HEATING && short_by < 0) {
            t->mode = IDLE;
            order(t, (Command){.kind = STOP});
        }
        break;
    }
    case KEY:
        if (t->mode != LOCKED)
            press(t, e.code);
        break;
    default:
        t->mode = LOCKED;
        t->left = e.source;
        order(t, (Command){BEEP, .times = 3});
    }
}

static Event next_event(uint32_t *seed) {
    uint32_t r = next_random(seed), choice = r & 15;
    if (choice <= 6)
        return (Event){.kind = TICK};
    if (choice <= 11)
        return (Event){READING, .degrees = r >> 8 & 255};
    if (choice <= 14)
        return (Event){KEY, .code = r >> 8 & 7};
    return (Event){FAULT, .source = r >> 8 & 3};
}

static bool carry_out(Thermostat *t, uint32_t *h) {
    Command c;
    if (!pop_command(&t->commands, &c))
        return false;
    switch (c.kind) {
    case HEAT: *h = mix(*h, 0x100 + c.power); break;
    case STOP: *h = mix(*h, 0x200); break;
    case BEEP: *h = mix(*h, 0x300 + c.times); break;
    default: *h = mix(*h, (uint32_t)c.number);
    }
    return true;
}

int main(void) {
    uint32_t seed = 0x7E57A7E5, h = 0x811C9DC5;
    Events events = {0};
    Thermostat t = {.target = 180};
    for (int round = 0; round < 4000; round++) {
        Event e;
        for (int n = next_random(&seed) & 15; n > 0 && push_event(&events, next_event(&seed)); n--)
            ;
        for (int n = 0; n < 10 && pop_event(&events, &e); n++)
            handle(&t, e);
        while (carry_out(&t, &h))
            ;
    }
    print_hex(mix(h, t.lost), 8);
    print("\n");
    return 0;
}
