/* Uses library.sysp through its header, as C and as C++. */
#include <assert.h>

#include "library.h"
#include "library.h"

Three mirror(Padded p, Three t, struct sysp_ref_u8 xs, int8_t n) {
    assert(p.tag == 200 && p.value == -5 && xs.len == 3 && xs.ptr[2] == 'c' && n == -7);
    Three result = {(int8_t)-t.a, t.new_, t.class_};
    return result;
}

Wide widen(Wide w, uint32_t x) {
    w.words[4] = x - w.words[0];
    return w;
}

int main(void) {
    assert(LEAST == INT64_MIN && MASK == 0xFFFF0000u && tag == 3 && defined_ && sizeof GREETING == 12 && ORIGIN.value == -2);
    const int16_t shorts[] = {-300};
    struct sysp_ref_i16 view = {shorts, 1};
    assert(first(view) == -300);
    assert(flip(0x80000001u, 0xFFFFFFFFu) == 1);

    Empty empty = {0};
    Padded padded = strlen(ORIGIN, empty);
    assert(padded.tag == 9 && padded.value == -1);
    Three three = {-100, 1, 255};
    three = rotate(three);
    assert(three.a == 100 && three.class_ == 255 && three.new_ == 1);

    Wide wide = BLANK;
    wide.grid[1].items[1] = 5;
    wide.NULL_ = true;
    Wide other = through(wide);
    uint32_t words[5];
    assert(wide.words[0] == 0 && other.grid[1].items[1] == 5 && delete_(&other, words) && words[4] == 0xFFFFFFFEu);

    Owner owner = {make(), {NULL, 0}};
    assert(owner.bytes.ptr[2] == 42 && count(&owner) == 3 && consume(owner.bytes) == 3);
    assert(hit(&hits) == 0x80000008u && hits.count == 0x80000008u);
    return 0;
}
