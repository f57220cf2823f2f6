/* Tracks a position and a velocity in the plane from noisy fixes, one coordinate at a time. */
#include "../common/noise.h"

enum { N = 4 };
typedef struct { float state[N], covariance[N][N]; } Filter;

static const float MOTION[N][N] = {{1, 0, 0.1f, 0}, {0, 1, 0, 0.1f}, {0, 0, 0.99f, 0.02f}, {0, 0, -0.02f, 0.99f}};

static float dot(const float a[N], const float b[N]) {
    float sum = 0.0f;
    for (int i = 0; i < N; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The covariance is symmetric, so its rows serve as its columns. */
static void predict(Filter *f, const float motion[N][N]) {
    float state[N], moved[N][N];
    for (int i = 0; i < N; i++) {
        state[i] = dot(motion[i], f->state);
        for (int j = 0; j < N; j++)
            moved[i][j] = dot(motion[i], f->covariance[j]);
    }
    for (int i = 0; i < N; i++) {
        f->state[i] = state[i];
        for (int j = 0; j < N; j++)
            f->covariance[i][j] = dot(moved[i], motion[j]);
        f->covariance[i][i] += 0.01f;
    }
}

static void correct(Filter *f, int axis, float measured) {
    float row[N], miss = measured - f->state[axis], weight = 1.0f / (f->covariance[axis][axis] + 0.25f);
    for (int i = 0; i < N; i++)
        row[i] = f->covariance[axis][i];
    for (int i = 0; i < N; i++) {
        float gain = row[i] * weight;
        f->state[i] += gain * miss;
        for (int j = 0; j < N; j++)
            f->covariance[i][j] -= gain * row[j];
    }
}

int main(void) {
    uint32_t seed = 0xCA1AA4, h = 0x811C9DC5;
    Filter f = {0};
    float position[2] = {0};
    for (int i = 0; i < N; i++)
        f.covariance[i][i] = 10.0f;
    for (int step = 0; step < 2000; step++) {
        predict(&f, MOTION);
        for (int axis = 0; axis < 2; axis++) {
            position[axis] += 0.3f;
            correct(&f, axis, position[axis] + noise(&seed));
        }
        h = mix_float(mix_float(h, f.state[2]), f.state[3]);
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
