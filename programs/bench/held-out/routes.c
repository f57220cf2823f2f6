/* A mesh node finds the cheapest route to each other node, and its first hop. */
#include "../common/random.h"

enum { NODES = 48, LINKS = 4, FAR = 0xFFFF };

typedef struct {
    uint8_t to, cost;
} Link;

typedef struct {
    Link links[LINKS];
} Node;

typedef struct {
    uint16_t cost;
    uint8_t hop;
    bool is_settled;
} Route;

/* Gives NODES if none is left. */
static int nearest(const Route *routes) {
    int best = NODES;
    uint16_t least = FAR;
    for (int i = 0; i < NODES; i++) {
        if (!routes[i].is_settled && routes[i].cost < least) {
            best = i;
            least = routes[i].cost;
        }
    }
    return best;
}

static void find_routes(const Node *nodes, Route *routes, int source) {
    for (int i = 0; i < NODES; i++)
        routes[i] = (Route){FAR, 255, false};
    routes[source].cost = 0;
    for (int at; (at = nearest(routes)) != NODES;) {
        routes[at].is_settled = true;
        Route here = routes[at];
        for (int k = 0; k < LINKS; k++) {
            Link link = nodes[at].links[k];
            uint16_t cost = here.cost + link.cost;
            if (link.to < NODES && cost < routes[link.to].cost) {
                routes[link.to].cost = cost;
                routes[link.to].hop = at == source ? link.to : here.hop;
            }
        }
    }
}

int main(void) {
    uint32_t seed = 0x4007E500, h = 0x811C9DC5;
    Node nodes[NODES];
    Route routes[NODES];
    for (int n = 0; n < 3; n++) {
        for (int i = 0; i < NODES; i++) {
            for (int k = 0; k < LINKS; k++) {
                uint32_t r = next_random(&seed);
                nodes[i].links[k] = (Link){r & 63, 1 + (r >> 8 & 127)};
            }
        }
        for (int source = 0; source < NODES; source++) {
            find_routes(nodes, routes, source);
            for (int i = 0; i < NODES; i++)
                h = mix(h, (uint32_t)routes[i].cost << 8 | routes[i].hop);
        }
    }
    print_hex(h, 8);
    print("\n");
    return 0;
}
