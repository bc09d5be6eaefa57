#include "interpreter/memory/region.h"

#include "interpreter/memory/objects.h"
#include "interpreter/values/pool.h"

static value *new_region(machine *m, region r) {
    value *v = scratch_value(m, sizeof r);
    v->range = pointer_range();
    v->kind = VALUE_REGION;
    v->is_public = true;
    *region_of(v) = r;
    return v;
}

value *pcf_root_region(machine *m, uint64_t origin, uint64_t serial, bool is_on_heap) {
    value *v =
        new_region(m, (region){origin, serial, object_number(origin), is_on_heap, NULL, {0}});
    return region_of(v)->root = v;
}

value *pcf_confined_region(machine *m, value *root, confines within) {
    if (within.member_size == 0 && within.row_size == 0) return root;
    value *v = new_region(m, *region_of(retain(root)));
    region_of(v)->confines = within;
    return v;
}

value *pcf_dangling_root(machine *m) {
    return pcf_root_region(m, pcf_object_address(0, 1), UINT64_MAX, true);
}

void pcf_region_release(machine *m, value *v) {
    if (region_of(v)->root != v) release(m, region_of(v)->root);
}
