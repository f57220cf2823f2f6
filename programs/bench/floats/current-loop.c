/* Field-oriented control of a motor: from two phase currents and the rotor's angle to three duty cycles. */
#include "../common/noise.h"

#define PERIOD 4200.0f
typedef struct { float gain, rate, sum; } Regulator;
typedef struct { Regulator d, q; uint16_t duty[3]; } Drive;

/* The instructions, which drop a NaN. GCC calls libm for `fminf`. */
static inline float least(float a, float b) { __asm__("fmin.s %0, %1, %2" : "=f"(a) : "f"(a), "f"(b)); return a; }
static inline float most(float a, float b) { __asm__("fmax.s %0, %1, %2" : "=f"(a) : "f"(a), "f"(b)); return a; }

static float clamp(float x, float low, float high) { return least(most(x, low), high); }

/* The angle is in 65536ths of a turn. */
static float sine(uint16_t angle) {
    float x = (float)(int16_t)angle * 3.0517578e-5f, y = 4.0f * x * (1.0f - __builtin_fabsf(x));
    return y + 0.225f * (y * __builtin_fabsf(y) - y);
}

static float regulate(Regulator *r, float miss) {
    r->sum = clamp(r->sum + r->rate * miss, -0.5f, 0.5f);
    return r->gain * miss + r->sum;
}

static uint16_t duty(float volts) { return (uint16_t)clamp((volts + 0.5f) * PERIOD, 0.0f, PERIOD); }

__attribute__((noinline)) static void control(Drive *drive, float a, float b, uint16_t angle, float torque) {
    float sin = sine(angle), cos = sine(angle + 0x4000), beta = (a + 2.0f * b) * 0.57735026f;
    float d = regulate(&drive->d, -(a * cos + beta * sin)), q = regulate(&drive->q, torque - (beta * cos - a * sin));
    float square = d * d + q * q;
    if (square > 0.33f) {
        float scale = __builtin_sqrtf(0.33f / square);
        d *= scale;
        q *= scale;
    }
    float u = d * cos - q * sin, across = (d * sin + q * cos) * 0.8660254f;
    float v = across - 0.5f * u, w = -across - 0.5f * u;
    float middle = 0.5f * (most(most(u, v), w) + least(least(u, v), w));
    drive->duty[0] = duty(u - middle);
    drive->duty[1] = duty(v - middle);
    drive->duty[2] = duty(w - middle);
}

int main(void) {
    uint32_t seed = 0xF0CD21FE, h = 0x811C9DC5;
    Drive drive = {{0.2f, 0.01f, 0.0f}, {0.2f, 0.01f, 0.0f}, {0}};
    float a = 0.0f, b = 0.0f;
    uint16_t angle = 0;
    for (int tick = 0; tick < 10000; tick++) {
        angle += 180;
        float sensed = a + 0.05f * noise(&seed);
        control(&drive, sensed, b + 0.05f * noise(&seed), angle, tick & 512 ? 6.0f : -1.5f);
        int32_t u = drive.duty[0], v = drive.duty[1], w = drive.duty[2];
        a = 0.9f * a + (float)(2 * u - v - w) * 8e-5f;
        b = 0.9f * b + (float)(2 * v - u - w) * 8e-5f;
        h = mix(h, (uint32_t)(u + v + w));
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
