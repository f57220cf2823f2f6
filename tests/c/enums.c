/* Calls enums.sysp through its header. The exit status is the line of the first check that fails. */
#include "enums.h"

#define CHECK(holds) if (!(holds)) return __LINE__

Wide c_kind(Kind k, Wide w) { return k == Kind_nak && w == Wide_high ? w : Wide_low; }

Event c_event(Event e) {
    e.as.frame.size++;
    return e;
}

Reading c_reading(int32_t pad, Reading r) {
    r.as.large.total *= 1000000000 * (int64_t)(pad + 9);
    return r;
}

Message c_message(Message m) {
    m.as.text.letters[0] = m.as.text.letters[29];
    return m;
}

int main(void) {
    CHECK(relay_kind(FIRST) == Wide_high && relay_kind(Kind_ack) == Wide_low);
    Event e = relay_event(EVENTS[2]);
    CHECK(e.tag == Event_frame && e.as.frame.kind == Kind_ack && e.as.frame.size == 257);
    CHECK(relay_event(EVENTS[1]).as.byte.value == 7 && relay_event(EVENTS[0]).tag == Event_idle);
    Reading r = relay_reading((Reading){Reading_small, {.small = {-3}}});
    CHECK(r.tag == Reading_large && r.as.large.total == -30000000000);
    static Message m = {Message_text, {{42, {0}}}};
    CHECK(relay_message(m).as.text.letters[0] == 42);
    Ring__i16__3 ring = {{1, -2, 3}, 2};
    Option__i16 last = newest(&ring);
    CHECK(last.tag == Option__i16_some && last.as.some.value == -2);
    return 0;
}
