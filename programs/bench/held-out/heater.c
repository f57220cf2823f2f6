/* A heater with a median filter, a PID loop, and a state machine that trips on a fault. */
#include "../common/random.h"

enum { IDLE, WARMING, HOLDING, TRIPPED };

typedef struct {
    int16_t p, i, d, sum, last;
} Pid;

typedef struct {
    uint8_t state;
    uint16_t timer;
    int16_t goal, recent[3];
    Pid pid;
} Heater;

static inline int min(int a, int b) {
    return a < b ? a : b;
}

static inline int max(int a, int b) {
    return a > b ? a : b;
}

static int16_t clamp(int32_t x, int16_t limit) {
    return (int16_t)max(-limit, min(x, limit));
}

static int16_t median(int16_t a, int16_t b, int16_t c) {
    return (int16_t)max(min(a, b), min(max(a, b), c));
}

static int32_t term(int16_t gain, int16_t x) {
    return gain * x / 256;
}

static int16_t control(Pid *pid, int16_t error) {
    pid->sum = clamp(pid->sum + error, 20000);
    int16_t change = clamp(error - pid->last, 500);
    pid->last = error;
    return (int16_t)max(0, clamp(term(pid->p, error) + term(pid->i, pid->sum) + term(pid->d, change), 1000));
}

static void enter(Heater *heater, uint8_t state) {
    heater->state = state;
    heater->timer = 0;
}

/* Gives the power. */
static int16_t step(Heater *heater, int16_t sample) {
    heater->recent[2] = heater->recent[1];
    heater->recent[1] = heater->recent[0];
    heater->recent[0] = sample;
    int16_t now = median(sample, heater->recent[1], heater->recent[2]);
    int16_t error = clamp(heater->goal - now, 4000);
    heater->timer++;
    if (now > 3000)
        enter(heater, TRIPPED);
    switch (heater->state) {
    case IDLE:
        if (heater->timer > 40) {
            heater->pid.sum = 0;
            enter(heater, WARMING);
        }
        return 0;
    case WARMING:
        if (error < 200)
            enter(heater, HOLDING);
        return 1000;
    case HOLDING:
        if (heater->timer > 600)
            enter(heater, IDLE);
        return control(&heater->pid, error);
    default:
        if (heater->timer > 100)
            enter(heater, IDLE);
        return 0;
    }
}

int main(void) {
    uint32_t seed = 0x4EA7E400, h = 0x811C9DC5;
    Heater heater = {.goal = 2200, .pid = {700, 9, 300, 0, 0}};
    int16_t temperature = 200;
    for (int n = 0; n < 30000; n++) {
        uint32_t r = next_random(&seed);
        int32_t noise = (r & 0xFF00) < 0x300 ? 1500 : (int32_t)(r & 15) - 8;
        int16_t power = step(&heater, clamp(temperature + noise, 4095));
        temperature = clamp(temperature + (4 * power - temperature) / 100, 4095);
        h = mix(h, (uint32_t)power + heater.state);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
